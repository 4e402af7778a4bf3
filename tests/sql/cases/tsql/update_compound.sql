-- dialect: tsql
-- about: a compound assignment adds another table's value
-- expect: stg.receipt.units -> dbo.stock.on_hand
-- allow: dbo.stock.on_hand -> dbo.stock.on_hand
CREATE TABLE dbo.stock (sku INT, on_hand INT);
CREATE TABLE stg.receipt (sku INT, units INT);

UPDATE TOP (1000) dbo.stock SET on_hand += r.units FROM stg.receipt r WHERE r.sku = stock.sku;
