-- dialect: snowflake
-- about: a star with ILIKE keeps only the names that match
-- expect: core.sale.shop_id -> mart.sale_keys.shop_id
-- expect: core.sale.item_id -> mart.sale_keys.item_id
CREATE TABLE core.sale (shop_id INT, amount NUMBER, item_id INT);

CREATE VIEW mart.sale_keys AS SELECT * ILIKE '%id' FROM core.sale;
