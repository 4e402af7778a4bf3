-- dialect: bigquery
-- about: INSERT ROW fills the target by position
-- expect: stg.stock.code -> dw.stock.sku
-- expect: stg.stock.counted -> dw.stock.units
CREATE TABLE stg.stock (code STRING, counted INT64);
CREATE TABLE dw.stock (sku STRING, units INT64);

MERGE dw.stock t USING stg.stock s ON FALSE
WHEN NOT MATCHED BY SOURCE THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;
