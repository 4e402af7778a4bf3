-- dialect: trino
-- about: a field of a row that CAST named comes from its own position
-- expect: raw.site.lat -> dw.site.north
-- expect: raw.site.address -> dw.site.city
CREATE TABLE raw.site (lon DOUBLE, lat DOUBLE, address ROW(street VARCHAR, city VARCHAR));

CREATE VIEW dw.site AS
SELECT s.p.y AS north, s.address.city FROM (SELECT CAST(ROW(lon, lat) AS ROW(x DOUBLE, y DOUBLE)) AS p, address FROM raw.site) s;
