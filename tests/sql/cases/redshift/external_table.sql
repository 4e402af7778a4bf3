-- dialect: redshift
-- about: a Spectrum table reads its location, and its partition column comes last
-- expect: spectrum.click.url -> dw.click.url
-- expect: spectrum.click.day -> dw.click.day
-- expect-object: s3://example-lake/clicks -> spectrum.click
-- allow: s3://example-lake/clicks.* -> spectrum.click.*
CREATE EXTERNAL TABLE spectrum.click (url VARCHAR(200)) PARTITIONED BY (day DATE)
STORED AS PARQUET LOCATION 's3://example-lake/clicks';

CREATE VIEW dw.click AS SELECT * FROM spectrum.click WITH NO SCHEMA BINDING;
