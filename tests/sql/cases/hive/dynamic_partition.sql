-- dialect: hive
-- about: dynamic partition columns take the last positions, under a leading WITH
-- expect: ods.sale.gross -> dw.sale.amount
-- expect: ods.sale.sold -> dw.sale.dt
-- expect: ods.sale.land -> dw.sale.country
CREATE TABLE ods.sale (land STRING, sold STRING, gross DOUBLE);
CREATE TABLE dw.sale (amount DOUBLE) PARTITIONED BY (dt STRING, country STRING) STORED AS ORC;

SET hive.exec.dynamic.partition.mode=nonstrict;
WITH s AS (SELECT * FROM ods.sale)
INSERT OVERWRITE TABLE dw.sale PARTITION (dt, country) SELECT gross, sold, land FROM s DISTRIBUTE BY sold SORT BY land;
