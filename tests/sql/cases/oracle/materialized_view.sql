-- dialect: oracle
-- about: a materialized view with build and refresh clauses
-- expect: dw.sale.shop -> dw.sale_mv.shop
-- expect: dw.sale.amount -> dw.sale_mv.total
CREATE TABLE dw.sale (shop NUMBER, amount NUMBER) TABLESPACE users PCTFREE 10 NOLOGGING;

CREATE MATERIALIZED VIEW dw.sale_mv BUILD IMMEDIATE REFRESH COMPLETE ON DEMAND ENABLE QUERY REWRITE AS
SELECT shop, SUM(amount) total FROM dw.sale GROUP BY shop;
