-- dialect: clickhouse
-- about: COLUMNS picks columns by a pattern
-- expect: raw.probe.temp_in -> dw.probe.temp_in
-- expect: raw.probe.temp_out -> dw.probe.temp_out
CREATE TABLE raw.probe (temp_in Float32, wind Float32, temp_out Float32) ENGINE = Memory;

CREATE VIEW dw.probe AS SELECT COLUMNS('^temp_') FROM raw.probe;
