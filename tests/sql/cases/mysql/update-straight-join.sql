-- dialect: mysql
-- about: STRAIGHT_JOIN in an UPDATE
-- expect: prices.price -> items.price
CREATE TABLE items (id int, price int);
CREATE TABLE prices (id int, price int);
UPDATE items i STRAIGHT_JOIN prices p ON p.id = i.id SET i.price = p.price;
