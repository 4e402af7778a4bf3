-- dialect: bigquery
-- about: PIVOT names each output after its aggregate and its value
-- expect: dw.sale.shop -> dw.sale_wide.shop
-- expect: dw.sale.amount -> dw.sale_wide.sum_a
-- expect: dw.sale.amount -> dw.sale_wide.sum_b
-- expect: dw.sale.units -> dw.sale_wide.top_a
-- expect: dw.sale.units -> dw.sale_wide.top_b
-- allow: dw.sale.kind -> dw.sale_wide.*
CREATE TABLE dw.sale (shop STRING, kind STRING, amount NUMERIC, units INT64);

CREATE TABLE dw.sale_wide AS
SELECT * FROM dw.sale PIVOT (SUM(amount) AS sum, MAX(units) AS top FOR kind IN ('a', 'b'));
