-- dialect: mysql
-- about: INSERT ... SET with a subquery
-- expect: shop.sale.amount -> rpt.record.best
CREATE TABLE shop.sale (amount INT, shop INT);
CREATE TABLE rpt.record (noted DATETIME, best INT);

INSERT INTO rpt.record SET best = (SELECT MAX(amount) FROM shop.sale WHERE shop = 3), noted = NOW();
