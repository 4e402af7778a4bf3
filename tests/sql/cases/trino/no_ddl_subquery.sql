-- dialect: trino
-- about: with no DDL, a bare column beside a subquery of known columns belongs to the table
-- expect: raw.shop.town -> dw.shop.town
-- expect: raw.sale.amount -> dw.shop.total
CREATE TABLE dw.shop AS
SELECT town, t.total FROM raw.shop s JOIN (SELECT shop_id, sum(amount) AS total FROM raw.sale GROUP BY 1) t ON t.shop_id = s.id;
