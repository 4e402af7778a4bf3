-- dialect: clickhouse
-- about: the s3 table function reads a file
-- expect-object: s3://example-lake/trips.csv -> raw.trip
-- allow: s3://example-lake/trips.csv.* -> raw.trip.*
CREATE TABLE raw.trip (id UInt64, km Float32) ENGINE = MergeTree ORDER BY id;

INSERT INTO raw.trip SELECT id, km FROM s3('s3://example-lake/trips.csv', 'CSVWithNames');
