-- dialect: redshift
-- about: UNLOAD runs a quoted query
-- expect-object: dw.sale -> s3://example-lake/sale_
-- allow: dw.sale.amount -> s3://example-lake/sale_.*
CREATE TABLE dw.sale (amount INT, state CHAR(2));

UNLOAD ('SELECT amount FROM dw.sale WHERE state = ''NV''') TO 's3://example-lake/sale_' IAM_ROLE default FORMAT AS PARQUET;
