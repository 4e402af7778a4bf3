-- dialect: snowflake
-- about: RENAME may move a table to another schema
-- expect: build.stock.sku -> mart.stock.sku
-- expect: build.stock.units -> mart.stock.units
CREATE TABLE build.stock (sku STRING, units INT);

ALTER TABLE IF EXISTS build.stock RENAME TO mart.stock;
