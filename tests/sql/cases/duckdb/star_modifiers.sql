-- dialect: duckdb
-- about: a qualified star with EXCLUDE, REPLACE and RENAME
-- expect: raw.staff.id -> dw.staff.staff_id
-- expect: raw.staff.band -> dw.staff.pay
CREATE TABLE raw.staff (id INT, ssn TEXT, pay INT, band INT);

CREATE VIEW dw.staff AS SELECT s.* EXCLUDE (ssn, band) REPLACE (band * 1000 AS pay) RENAME (id AS staff_id) FROM raw.staff s;
