-- dialect: duckdb
-- about: a temporary table filled through QUALIFY, then an UPDATE from it
-- expect: raw.price.amount -> dw.item.price
CREATE TABLE raw.price (sku INT, amount INT, day DATE);
CREATE TABLE dw.item (sku INT, price INT);

CREATE TEMP TABLE newest AS SELECT * FROM raw.price QUALIFY row_number() OVER (PARTITION BY sku ORDER BY day DESC) = 1;
USE dw;
UPDATE item SET price = amount FROM newest WHERE newest.sku = item.sku;
