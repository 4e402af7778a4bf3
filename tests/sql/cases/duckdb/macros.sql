-- dialect: duckdb
-- about: scalar and table macros are looked through
-- expect: raw.sale.gross -> dw.net.net
-- expect: raw.sale.tax -> dw.net.net
CREATE TABLE raw.sale (gross INT, tax INT, shop INT);

CREATE MACRO less(a, b) AS a - b;
CREATE MACRO sales_of(wanted) AS TABLE SELECT gross AS g, tax AS t FROM raw.sale WHERE shop = wanted;
CREATE VIEW dw.net AS SELECT less(g, t) AS net FROM sales_of(7);
