-- dialect: redshift
-- about: the delete-then-insert upsert through a temporary table made with LIKE
-- expect: src.item.code -> dw.item.sku
-- expect: src.item.cost -> dw.item.price
CREATE TABLE src.item (cost INT, code INT);
CREATE TABLE dw.item (sku INT, price INT);

BEGIN;
CREATE TEMP TABLE stage (LIKE dw.item);
INSERT INTO stage (SELECT code, cost FROM src.item);
DELETE FROM dw.item USING stage WHERE item.sku = stage.sku;
INSERT INTO dw.item SELECT * FROM stage;
END;
