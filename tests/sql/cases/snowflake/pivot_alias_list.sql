-- dialect: snowflake
-- about: a PIVOT's columns are renamed by an alias list
-- expect: core.sale.shop -> mart.by_month.store
-- expect: core.sale.amount -> mart.by_month.jan
-- expect: core.sale.amount -> mart.by_month.feb
-- allow: core.sale.month -> mart.by_month.jan
-- allow: core.sale.month -> mart.by_month.feb
CREATE TABLE core.sale (amount NUMBER, shop STRING, month STRING);

CREATE TABLE mart.by_month AS
SELECT * FROM core.sale PIVOT (SUM(amount) FOR month IN ('JAN', 'FEB')) AS p (store, jan, feb);
