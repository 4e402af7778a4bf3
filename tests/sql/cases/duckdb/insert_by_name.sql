-- dialect: duckdb
-- about: INSERT OR REPLACE BY NAME ignores positions
-- expect: raw.trip.ref -> dw.trip.id
-- expect: raw.trip.dist -> dw.trip.km
CREATE TABLE raw.trip (dist DOUBLE, ref INT);
CREATE TABLE dw.trip (id INT PRIMARY KEY, tip DOUBLE, km DOUBLE);

INSERT OR REPLACE INTO dw.trip BY NAME SELECT dist AS km, ref AS id FROM raw.trip;
