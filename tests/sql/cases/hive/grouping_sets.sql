-- dialect: hive
-- about: GROUPING SETS after a key list; GROUPING__ID has no source
-- expect: ods.sale.shop -> dw.sale_cube.shop
-- expect: ods.sale.item -> dw.sale_cube.item
-- expect: ods.sale.amount -> dw.sale_cube.total
CREATE TABLE ods.sale (shop INT, item INT, amount DOUBLE);

CREATE VIEW dw.sale_cube AS
SELECT shop, item, GROUPING__ID AS grain, sum(amount) AS total FROM ods.sale GROUP BY shop, item GROUPING SETS ((shop, item), shop);
