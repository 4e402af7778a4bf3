-- dialect: duckdb
-- about: an expression over COLUMNS is repeated for each match
-- expect: raw.probe.temp_in -> dw.probe.temp_in
-- expect: raw.probe.temp_out -> dw.probe.temp_out
CREATE TABLE raw.probe (temp_in DOUBLE, wind DOUBLE, temp_out DOUBLE);

CREATE TABLE dw.probe AS SELECT max(COLUMNS('^temp_')) FROM raw.probe;
