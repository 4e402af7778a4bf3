-- dialect: sqlite
-- about: a table is rebuilt under another name and renamed back
-- expect: person.id -> person_new.id
-- expect: person.name -> person_new.full_name
-- expect: person_new.id -> person.id
-- expect: person_new.full_name -> person.full_name
CREATE TABLE person (id INTEGER, name TEXT, fax TEXT);

CREATE TABLE person_new (id INTEGER PRIMARY KEY, full_name TEXT NOT NULL);
INSERT INTO person_new SELECT id, name FROM person;
DROP TABLE person;
ALTER TABLE person_new RENAME TO person;
