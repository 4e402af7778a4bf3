-- dialect: clickhouse
-- about: a mutation sets one column from others
-- expect: dw.line.qty -> dw.line.total
-- expect: dw.line.price -> dw.line.total
CREATE TABLE dw.line (id UInt32, qty UInt8, price Float64, total Float64) ENGINE = MergeTree ORDER BY id;

ALTER TABLE dw.line UPDATE total = qty * price WHERE id > 100;
