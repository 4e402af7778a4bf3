-- dialect: spark
-- about: a global temporary view and a cached query are looked through
-- expect: src.ride.fare -> agg.ride.total
CREATE TABLE src.ride (fare DOUBLE, km DOUBLE) USING parquet;

CREATE GLOBAL TEMPORARY VIEW rides AS SELECT fare AS f, km FROM src.ride;
CACHE TABLE long_rides AS SELECT f FROM global_temp.rides WHERE km > 10;
CREATE TABLE agg.ride USING parquet AS SELECT /*+ COALESCE(1) */ sum(f) AS total FROM long_rides;
