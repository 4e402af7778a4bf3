-- dialect: redshift
-- about: the delete-then-insert upsert through a temporary table made with LIKE
-- expect: raw.item.code -> dw.item.sku
-- expect: raw.item.cost -> dw.item.price
CREATE TABLE raw.item (cost INT, code INT);
CREATE TABLE dw.item (sku INT, price INT);

BEGIN;
CREATE TEMP TABLE stage (LIKE dw.item);
INSERT INTO stage (SELECT code, cost FROM raw.item);
DELETE FROM dw.item USING stage WHERE item.sku = stage.sku;
INSERT INTO dw.item SELECT * FROM stage;
END;
