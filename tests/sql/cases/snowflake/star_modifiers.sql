-- dialect: snowflake
-- about: a star with EXCLUDE, REPLACE and RENAME
-- expect: hr.staff.id -> share.staff.staff_id
-- expect: hr.staff.band -> share.staff.salary
-- expect: hr.staff.dept -> share.staff.dept
CREATE TABLE hr.staff (id INT, ssn STRING, salary NUMBER, band INT, dept STRING);

CREATE SECURE VIEW share.staff AS
SELECT * EXCLUDE (ssn, band) REPLACE (band * 10000 AS salary) RENAME (id AS staff_id) FROM hr.staff;
