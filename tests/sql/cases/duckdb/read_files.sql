-- dialect: duckdb
-- about: files are read by a function and by their name alone
-- expect-object: data/trips.parquet -> dw.trip
-- expect-object: data/zones.csv -> dw.trip
-- allow: data/trips.parquet.km -> dw.trip.km
-- allow: data/zones.csv.borough -> dw.trip.borough
CREATE TABLE dw.trip AS
SELECT t.km, z.borough FROM read_parquet('data/trips.parquet') t JOIN 'data/zones.csv' z ON z.id = t.zone_id;
