-- dialect: bigquery
-- about: an external table reads its files
-- expect-object: gs://example-lake/trips.parquet -> ext.trip
-- allow: gs://example-lake/trips.parquet.* -> ext.trip.*
CREATE EXTERNAL TABLE ext.trip (km FLOAT64, city STRING)
OPTIONS (format = 'PARQUET', uris = ['gs://example-lake/trips.parquet']);
