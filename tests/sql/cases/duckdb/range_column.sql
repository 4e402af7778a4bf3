-- dialect: duckdb
-- about: range() gives a column called range
-- expect: raw.line.qty -> dw.slots.slot
CREATE TABLE raw.line (qty INT);

CREATE TABLE dw.slots AS SELECT range + qty AS slot FROM raw.line, range(1, 4);
