-- dialect: mysql
-- about: FIRST and AFTER decide where a positional INSERT lands
-- expect: stg.person.a -> app.person.tenant
-- expect: stg.person.b -> app.person.id
-- expect: stg.person.c -> app.person.nick
-- expect: stg.person.d -> app.person.name
CREATE TABLE stg.person (a INT, b INT, c TEXT, d TEXT);
CREATE TABLE app.person (id INT, name TEXT);
ALTER TABLE app.person ADD COLUMN nick TEXT AFTER id, ADD tenant INT FIRST;

INSERT INTO app.person SELECT * FROM stg.person;
