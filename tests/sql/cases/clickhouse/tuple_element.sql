-- dialect: clickhouse
-- about: an element of a tuple built in the query comes from its own source
-- expect: raw.site.lat -> dw.site.north
CREATE TABLE raw.site (lon Float64, lat Float64) ENGINE = Memory;

CREATE VIEW dw.site AS SELECT p.2 AS north FROM (SELECT (lon, lat) AS p FROM raw.site);
