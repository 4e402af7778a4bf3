-- dialect: bigquery
-- about: the fields of an unnested stored array, named with or without its alias, come from that column
-- expect: raw.basket.id -> dw.basket_line.id
-- expect: raw.basket.items -> dw.basket_line.sku
-- expect: raw.basket.items -> dw.basket_line.qty
CREATE TABLE raw.basket (id INT64, items ARRAY<STRUCT<sku STRING, qty INT64>>, coupons ARRAY<STRING>);

CREATE VIEW dw.basket_line AS SELECT id, i.sku, qty FROM raw.basket, UNNEST(items) AS i WITH OFFSET AS n WHERE n < 50;
