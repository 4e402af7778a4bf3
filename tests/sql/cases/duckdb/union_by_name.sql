-- dialect: duckdb
-- about: three arms, matched by name and then inserted by position
-- expect: raw.a.x -> dw.merged.first
-- expect: raw.a.y -> dw.merged.second
-- expect: raw.b.y -> dw.merged.second
-- expect: raw.b.z -> dw.merged.third
-- expect: raw.c.x -> dw.merged.first
-- expect: raw.c.z -> dw.merged.third
CREATE TABLE raw.a (x INT, y INT);
CREATE TABLE raw.b (z INT, y INT);
CREATE TABLE raw.c (z INT, x INT);
CREATE TABLE dw.merged (first INT, second INT, third INT);

INSERT INTO dw.merged SELECT * FROM raw.a UNION ALL BY NAME SELECT * FROM raw.b UNION ALL BY NAME SELECT * FROM raw.c;
