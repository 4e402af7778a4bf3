-- dialect: duckdb
-- about: FROM-first queries, with prefix aliases and a lateral alias
-- expect: raw.line.qty -> dw.line.net
-- expect: raw.line.qty -> dw.line.gross
-- expect: raw.line.price -> dw.line.net
-- expect: raw.line.price -> dw.line.gross
-- expect: dw.line.net -> dw.line_copy.net
-- expect: dw.line.gross -> dw.line_copy.gross
CREATE TABLE raw.line (qty INT, price DOUBLE, note TEXT);

CREATE TABLE dw.line AS FROM raw.line SELECT net: qty * price, gross: net * 1.2;
CREATE TABLE dw.line_copy AS FROM dw.line;
