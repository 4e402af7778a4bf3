-- dialect: postgres
-- about: a temporary name that is dropped and made again does not mix its two lives
-- expect: src.staff.name -> dw.staff_name.label
-- expect: src.site.title -> dw.site_name.label
CREATE TABLE src.staff (name text);
CREATE TABLE src.site (title text);

CREATE TEMP TABLE work AS SELECT name AS label FROM src.staff;
CREATE TABLE dw.staff_name AS TABLE work;
DROP TABLE work;
CREATE TEMP TABLE work AS SELECT title AS label FROM src.site;
CREATE TABLE dw.site_name AS SELECT * FROM pg_temp.work;
