-- dialect: duckdb
-- about: fields of a struct literal keep their own sources, by dot or by subscript
-- expect: raw.site.lat -> dw.site.north
-- expect: raw.site.lon -> dw.site.east
CREATE TABLE raw.site (lat DOUBLE, lon DOUBLE, height DOUBLE);

CREATE VIEW dw.site AS
SELECT p.y AS north, p['x'] AS east FROM (SELECT {'x': lon, 'y': lat, 'z': height} AS p FROM raw.site);
