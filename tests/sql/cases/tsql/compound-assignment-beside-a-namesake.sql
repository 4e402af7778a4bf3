-- dialect: tsql
-- about: the left side of += is the target's column, though the source has one of that name
-- expect: dbo.delivery.qty -> dbo.stock.qty
-- expect: dbo.delivery.cost -> dbo.stock.cost
CREATE TABLE stock (id int, qty int, cost money)
CREATE TABLE delivery (id int, qty int, cost money)
UPDATE s SET qty += d.qty FROM stock s JOIN delivery d ON d.id = s.id;
MERGE stock USING delivery d ON d.id = stock.id WHEN MATCHED THEN UPDATE SET cost += d.cost;
