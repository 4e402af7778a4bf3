-- dialect: snowflake
-- about: scalar and table SQL functions are looked through
-- expect: pos.sale.gross -> mart.shop_net.net
-- expect: pos.sale.tax -> mart.shop_net.net
CREATE TABLE pos.sale (shop INT, gross NUMBER, tax NUMBER);

CREATE FUNCTION util.net_of(g NUMBER, t NUMBER) RETURNS NUMBER AS $$ g - t $$;
CREATE FUNCTION util.sales_of(wanted INT) RETURNS TABLE (a NUMBER, b NUMBER)
AS $$ SELECT gross, tax FROM pos.sale WHERE shop = wanted $$;

CREATE VIEW mart.shop_net AS SELECT util.net_of(a, b) AS net FROM TABLE(util.sales_of(7));
