-- dialect: spark
-- about: a field of named_struct comes from its own source, also under a star
-- expect: src.site.lat -> agg.site.y
-- expect: src.site.lon -> agg.site.x
-- expect: src.site.lat -> agg.site.north
CREATE TABLE src.site (lat DOUBLE, lon DOUBLE) USING parquet;

CREATE VIEW agg.site AS SELECT p.*, p.y AS north FROM (SELECT named_struct('x', lon, 'y', lat) AS p FROM src.site);
