-- dialect: oracle
-- about: an UPDATE of a join view writes the table beneath it
-- expect: stg.price.amount -> dw.item.price
CREATE TABLE dw.item (sku NUMBER PRIMARY KEY, price NUMBER);
CREATE TABLE stg.price (sku NUMBER PRIMARY KEY, amount NUMBER);

UPDATE (SELECT i.price AS old_price, p.amount AS new_price FROM dw.item i JOIN stg.price p ON p.sku = i.sku)
SET old_price = new_price;
