-- dialect: hive
-- about: a TRANSFORM script's output can come only from its inputs
-- expect: ods.rating.rated_at -> dw.rating.weekday
CREATE TABLE ods.rating (rated_at BIGINT, stars INT);

ADD FILE weekday.py;
CREATE TABLE dw.rating AS SELECT TRANSFORM (rated_at) USING 'python weekday.py' AS (weekday) FROM ods.rating;
