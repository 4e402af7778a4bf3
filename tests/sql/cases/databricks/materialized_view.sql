-- dialect: databricks
-- about: a scheduled materialized view
-- expect: silver.sale.shop -> gold.shop.shop
-- expect: silver.sale.amount -> gold.shop.total
CREATE TABLE silver.sale (shop INT, amount DOUBLE) CLUSTER BY (shop);

CREATE MATERIALIZED VIEW gold.shop COMMENT 'Takings' SCHEDULE EVERY 1 DAY
AS SELECT shop, sum(amount) AS total FROM silver.sale GROUP BY ALL;
