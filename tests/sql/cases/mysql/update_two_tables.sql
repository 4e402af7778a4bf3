-- dialect: mysql
-- about: one UPDATE over a join writes both tables
-- expect: shop.item.price -> shop.line.charged
-- expect: shop.line.sold_on -> shop.item.last_sold
CREATE TABLE shop.item (id INT, price INT, last_sold DATE);
CREATE TABLE shop.line (item_id INT, charged INT, sold_on DATE);

UPDATE shop.line l JOIN shop.item i ON i.id = l.item_id SET l.charged = i.price, last_sold = l.sold_on;
