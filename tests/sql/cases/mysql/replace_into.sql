-- dialect: mysql
-- about: REPLACE writes like INSERT
-- expect: shop.sale.sold_at -> rpt.day_total.day
-- expect: shop.sale.amount -> rpt.day_total.total
CREATE TABLE shop.sale (amount INT, sold_at DATETIME);
CREATE TABLE rpt.day_total (total INT, day DATE PRIMARY KEY);

REPLACE INTO rpt.day_total (day, total) SELECT DATE(sold_at), SUM(amount) FROM shop.sale GROUP BY 1;
