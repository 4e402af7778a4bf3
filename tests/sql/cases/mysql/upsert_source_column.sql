-- dialect: mysql
-- about: ON DUPLICATE KEY UPDATE may read a source column that the select list leaves out
-- expect: stg.login.uid -> app.member.id
-- expect: stg.login.seen -> app.member.last_seen
CREATE TABLE stg.login (uid INT, seen DATETIME);
CREATE TABLE app.member (id INT PRIMARY KEY, last_seen DATETIME);

INSERT IGNORE INTO app.member (id) SELECT l.uid FROM stg.login l ON DUPLICATE KEY UPDATE last_seen = l.seen;
