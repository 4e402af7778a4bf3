-- dialect: tsql
-- about: DELETE with a join sends the removed rows to another table
-- expect: dbo.cart.id -> hist.cart.cart_id
-- expect: dbo.cart.total -> hist.cart.value
CREATE TABLE dbo.cart (id INT, shopper INT, total MONEY);
CREATE TABLE dbo.closed (shopper INT);
CREATE TABLE hist.cart (cart_id INT, value MONEY);

DELETE c
OUTPUT deleted.total, deleted.id INTO hist.cart (value, cart_id)
FROM dbo.cart c JOIN dbo.closed x ON x.shopper = c.shopper;
