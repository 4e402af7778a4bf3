-- dialect: postgres
-- about: added and dropped columns change what a later star means
-- expect: app.person.id -> dw.person.id
-- expect: app.person.nickname -> dw.person.nickname
CREATE TABLE app.person (id int, fax text);
ALTER TABLE app.person ADD COLUMN IF NOT EXISTS nickname text, DROP COLUMN fax;

CREATE VIEW dw.person AS SELECT * FROM app.person;
