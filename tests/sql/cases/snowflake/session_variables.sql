-- dialect: snowflake
-- about: a session variable names a table through IDENTIFIER(), and another carries a value
-- expect: raw.order_line.net -> core.order_line.gross
-- expect: raw.tax.pct -> core.order_line.gross
CREATE TABLE raw.order_line (net NUMBER);
CREATE TABLE raw.tax (pct NUMBER);

SET source_table = 'raw.order_line';
SET vat = (SELECT MAX(pct) FROM raw.tax);
CREATE TABLE core.order_line AS SELECT net * (1 + $vat) AS gross FROM IDENTIFIER($source_table);
