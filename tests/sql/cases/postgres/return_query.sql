-- dialect: postgres
-- about: RETURN QUERY fills a table function's columns by position
-- expect: shop.sale.item -> shop.best.sku
-- expect: shop.sale.qty -> shop.best.units
CREATE TABLE shop.sale (qty int, item text, sold_on date);

CREATE FUNCTION shop.sold_since(since date) RETURNS TABLE (sku text, units bigint) LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY SELECT s.item, sum(s.qty) FROM shop.sale s WHERE s.sold_on >= since GROUP BY 1;
END $$;

CREATE VIEW shop.best AS SELECT * FROM shop.sold_since('2024-01-01');
