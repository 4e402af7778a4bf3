-- dialect: mysql
-- about: one-statement triggers that set NEW and copy OLD
-- expect: shop.line.qty -> shop.line.total
-- expect: shop.line.price -> shop.line.total
-- expect: shop.line.total -> shop.line_gone.lost
CREATE TABLE shop.line (qty INT, price INT, total INT);
CREATE TABLE shop.line_gone (lost INT);

CREATE TRIGGER shop.line_total BEFORE INSERT ON shop.line FOR EACH ROW SET NEW.total = NEW.qty * NEW.price;
CREATE TRIGGER shop.line_keep AFTER DELETE ON shop.line FOR EACH ROW INSERT INTO shop.line_gone VALUES (OLD.total);
