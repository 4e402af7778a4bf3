-- dialect: trino
-- about: MERGE with conditional arms
-- expect: raw.move.item -> dw.stock.sku
-- expect: raw.move.delta -> dw.stock.units
-- allow: dw.stock.units -> dw.stock.units
CREATE TABLE raw.move (item BIGINT, delta BIGINT, final BOOLEAN);
CREATE TABLE dw.stock (sku BIGINT, units BIGINT);

MERGE INTO dw.stock t USING raw.move s ON t.sku = s.item
WHEN MATCHED AND s.final THEN DELETE
WHEN MATCHED THEN UPDATE SET units = t.units + s.delta
WHEN NOT MATCHED THEN INSERT (units, sku) VALUES (s.delta, s.item);
