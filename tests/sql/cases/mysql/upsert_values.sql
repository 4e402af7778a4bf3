-- dialect: mysql
-- about: VALUES() in ON DUPLICATE KEY UPDATE means the value proposed for that column
-- expect: stg.quote.item -> shop.price.sku
-- expect: stg.quote.offer -> shop.price.latest
-- expect: stg.quote.offer -> shop.price.lowest
-- allow: shop.price.lowest -> shop.price.lowest
CREATE TABLE stg.quote (item INT, offer INT);
CREATE TABLE shop.price (sku INT PRIMARY KEY, latest INT, lowest INT);

INSERT INTO shop.price (sku, latest) SELECT item, offer FROM stg.quote
ON DUPLICATE KEY UPDATE lowest = LEAST(lowest, VALUES(latest));
