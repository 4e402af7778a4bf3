-- dialect: postgres
-- about: LIKE gives a table its columns and none of its values
-- expect: src.fresh.code -> dw.item_next.sku
-- expect: src.fresh.cost -> dw.item_next.price
CREATE TABLE dw.item (sku text, price numeric);
CREATE TABLE src.fresh (cost numeric, code text);

CREATE TABLE dw.item_next (LIKE dw.item INCLUDING ALL, note text);
INSERT INTO dw.item_next SELECT code, cost FROM src.fresh;
