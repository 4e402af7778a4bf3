-- dialect: bigquery
-- about: EXPORT DATA writes files
-- expect-object: dw.audience -> gs://example-lake/audience-*.csv
-- allow: dw.audience.email -> gs://example-lake/audience-*.csv.*
CREATE TABLE dw.audience (email STRING, opted_in BOOL);

EXPORT DATA OPTIONS (uri = 'gs://example-lake/audience-*.csv', format = 'CSV', overwrite = true) AS
SELECT email FROM dw.audience WHERE opted_in;
