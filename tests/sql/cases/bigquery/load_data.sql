-- dialect: bigquery
-- about: LOAD DATA reads files
-- expect-object: gs://example-lake/rates.csv -> raw.rate
-- allow: gs://example-lake/rates.csv.* -> raw.rate.*
LOAD DATA OVERWRITE raw.rate (code STRING, value FLOAT64)
FROM FILES (format = 'CSV', uris = ['gs://example-lake/rates.csv'], skip_leading_rows = 1);
