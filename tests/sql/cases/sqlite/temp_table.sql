-- dialect: sqlite
-- about: a temporary table is the same with or without its schema
-- expect: reading.value -> peak.highest
CREATE TABLE reading (value REAL, sensor INTEGER);

CREATE TEMP TABLE good AS SELECT value AS v FROM reading WHERE sensor = :sensor;
CREATE TABLE peak AS SELECT max(v) AS highest FROM temp.good;
