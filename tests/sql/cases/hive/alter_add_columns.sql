-- dialect: hive
-- about: ADD COLUMNS puts a column before the partition columns
-- expect: ods.ad.a -> dw.ad.id
-- expect: ods.ad.b -> dw.ad.title
-- expect: ods.ad.c -> dw.ad.dt
CREATE TABLE ods.ad (a INT, b STRING, c STRING);
CREATE TABLE dw.ad (id INT) PARTITIONED BY (dt STRING);
ALTER TABLE dw.ad ADD COLUMNS (title STRING) CASCADE;

CREATE TEMPORARY TABLE tmp_ad AS SELECT * FROM ods.ad;
INSERT INTO TABLE dw.ad PARTITION (dt) SELECT * FROM tmp_ad;
