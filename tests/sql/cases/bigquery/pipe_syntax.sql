-- dialect: bigquery
-- about: a query in pipe syntax
-- expect: raw.sale.shop -> dw.shop_total.shop
-- expect: raw.sale.qty -> dw.shop_total.total
-- expect: raw.sale.price -> dw.shop_total.total
CREATE TABLE raw.sale (shop STRING, qty INT64, price NUMERIC, void BOOL);

CREATE TABLE dw.shop_total AS
FROM raw.sale
|> WHERE NOT void
|> EXTEND qty * price AS amount
|> AGGREGATE SUM(amount) AS total GROUP BY shop;
