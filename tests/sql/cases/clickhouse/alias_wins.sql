-- dialect: clickhouse
-- about: an alias may be used before it is defined, and hides a column of that name
-- expect: raw.line.list_price -> dw.line.price
-- expect: raw.line.list_price -> dw.line.total
-- expect: raw.line.qty -> dw.line.total
CREATE TABLE raw.line (list_price Float64, price Float64, qty UInt8) ENGINE = Memory;

CREATE VIEW dw.line AS SELECT price * qty AS total, list_price * 0.9 AS price FROM raw.line;
