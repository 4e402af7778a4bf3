-- dialect: postgres
-- about: grouping sets keep each key's own source
-- expect: src.sale.region -> dw.sale_cube.region
-- expect: src.sale.product -> dw.sale_cube.product
-- expect: src.sale.amount -> dw.sale_cube.total
-- allow: src.sale.region -> dw.sale_cube.level
-- allow: src.sale.product -> dw.sale_cube.level
CREATE TABLE src.sale (region text, product text, channel text, amount numeric);

CREATE VIEW dw.sale_cube AS
SELECT region, product, GROUPING(region, product) AS level, sum(amount) AS total
FROM src.sale GROUP BY GROUPING SETS ((region, channel), ROLLUP (product), ());
