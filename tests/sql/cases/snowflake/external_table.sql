-- dialect: snowflake
-- about: an external table reads its stage
-- expect: ext.trip.km -> core.trip.km
-- expect-object: landing.lake -> ext.trip
-- allow: landing.lake.* -> ext.trip.*
-- allow: ext.trip.value -> ext.trip.*
CREATE STAGE landing.lake;
CREATE EXTERNAL TABLE ext.trip (km NUMBER AS (value:distance::NUMBER), city STRING AS (value:city::STRING))
LOCATION = @landing.lake AUTO_REFRESH = FALSE FILE_FORMAT = (TYPE = PARQUET);

CREATE VIEW core.trip AS SELECT km FROM ext.trip;
