-- dialect: snowflake
-- about: COPY INTO from a path beneath a stage reads that stage
-- expect-object: landing.drop_zone -> raw.click
-- allow: landing.drop_zone.* -> raw.click.*
CREATE OR REPLACE STAGE landing.drop_zone URL = 's3://example-lake/drop/' STORAGE_INTEGRATION = lake;
CREATE TABLE raw.click (id INT, url STRING);

COPY INTO raw.click FROM @landing.drop_zone/clicks/2024/
FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE PATTERN = '.*[.]parquet' ON_ERROR = CONTINUE;
