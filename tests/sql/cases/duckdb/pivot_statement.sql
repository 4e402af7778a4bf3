-- dialect: duckdb
-- about: the PIVOT statement with listed values
-- expect: raw.sale.shop -> dw.sale_wide.shop
-- expect: raw.sale.amount -> dw.sale_wide.web
-- expect: raw.sale.amount -> dw.sale_wide.store
-- allow: raw.sale.channel -> dw.sale_wide.web
-- allow: raw.sale.channel -> dw.sale_wide.store
CREATE TABLE raw.sale (shop TEXT, channel TEXT, amount INT, units INT);

CREATE TABLE dw.sale_wide AS PIVOT raw.sale ON channel IN ('web', 'store') USING sum(amount) GROUP BY shop;
