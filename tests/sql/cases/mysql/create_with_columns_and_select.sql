-- dialect: mysql
-- about: declared columns and selected columns are matched by name, not position
-- expect: shop.buyer.mail -> rpt.buyer.email
-- expect: shop.buyer.town -> rpt.buyer.town
CREATE TABLE shop.buyer (mail VARCHAR(80), town VARCHAR(40));

CREATE TABLE rpt.buyer (id INT AUTO_INCREMENT PRIMARY KEY, email VARCHAR(80)) ENGINE = InnoDB
SELECT town, mail AS email FROM shop.buyer;
