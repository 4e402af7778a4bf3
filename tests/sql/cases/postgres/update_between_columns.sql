-- dialect: postgres
-- about: one column of a table is set from two others
-- expect: shop.line.qty -> shop.line.total
-- expect: shop.line.price -> shop.line.total
CREATE TABLE shop.line (qty int, price numeric, total numeric, state text);

UPDATE ONLY shop.line SET total = qty * price WHERE state = 'open';
