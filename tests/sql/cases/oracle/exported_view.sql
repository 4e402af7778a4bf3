-- dialect: oracle
-- about: a view as DBMS_METADATA prints it, with an old-style outer join
-- expect: hr.staff.surname -> hr.staff_v.name
-- expect: hr.dept.title -> hr.staff_v.dept
CREATE TABLE "HR"."STAFF" ("SURNAME" VARCHAR2(40 BYTE) NOT NULL ENABLE, "DEPT_NO" NUMBER(4,0))
  SEGMENT CREATION IMMEDIATE PCTFREE 10 PCTUSED 40 INITRANS 1 MAXTRANS 255 NOCOMPRESS LOGGING
  STORAGE(INITIAL 65536 NEXT 1048576 BUFFER_POOL DEFAULT) TABLESPACE "USERS";
CREATE TABLE "HR"."DEPT" ("DEPT_NO" NUMBER(4,0), "TITLE" VARCHAR2(40 BYTE));

CREATE OR REPLACE FORCE EDITIONABLE VIEW "HR"."STAFF_V" ("NAME", "DEPT") AS
SELECT s.surname, d.title FROM hr.staff s, hr.dept d WHERE s.dept_no = d.dept_no(+)
WITH READ ONLY;
