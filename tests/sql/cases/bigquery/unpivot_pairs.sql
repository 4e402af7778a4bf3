-- dialect: bigquery
-- about: a multi-column UNPIVOT keeps each position apart
-- expect: dw.half.shop -> dw.half_row.shop
-- expect: dw.half.h1_sales -> dw.half_row.sales
-- expect: dw.half.h2_sales -> dw.half_row.sales
-- expect: dw.half.h1_cost -> dw.half_row.cost
-- expect: dw.half.h2_cost -> dw.half_row.cost
-- allow: dw.half.h1_sales -> dw.half_row.period
-- allow: dw.half.h2_sales -> dw.half_row.period
-- allow: dw.half.h1_cost -> dw.half_row.period
-- allow: dw.half.h2_cost -> dw.half_row.period
CREATE TABLE dw.half (shop STRING, h1_sales INT64, h1_cost INT64, h2_sales INT64, h2_cost INT64);

CREATE VIEW dw.half_row AS
SELECT * FROM dw.half UNPIVOT ((sales, cost) FOR period IN ((h1_sales, h1_cost) AS 'H1', (h2_sales, h2_cost) AS 'H2'));
