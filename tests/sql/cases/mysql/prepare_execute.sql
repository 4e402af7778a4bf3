-- dialect: mysql
-- about: PREPARE runs text that CONCAT built from known parts
-- expect: app.visit.page -> hist.visit.url
CREATE TABLE app.visit (id INT, page TEXT);
CREATE TABLE hist.visit (url TEXT);

SET @target = 'hist.visit', @from_id = 100;
SET @stmt = CONCAT('INSERT INTO ', @target, ' (url) SELECT page FROM app.visit WHERE id > ?');
PREPARE keep FROM @stmt;
EXECUTE keep USING @from_id;
DEALLOCATE PREPARE keep;
