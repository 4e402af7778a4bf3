-- dialect: clickhouse
-- about: ARRAY JOIN of two arrays; each alias comes from its own
-- expect: raw.metric.names -> dw.metric.name
-- expect: raw.metric.readings -> dw.metric.reading
CREATE TABLE raw.metric (names Array(String), readings Array(Float64)) ENGINE = Memory;

CREATE VIEW dw.metric AS SELECT name, reading FROM raw.metric LEFT ARRAY JOIN names AS name, readings AS reading;
