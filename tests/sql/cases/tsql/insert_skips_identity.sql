-- dialect: tsql
-- about: with no column list, identity and computed columns take no position
-- expect: stg.part.code -> dbo.part.part_code
-- expect: stg.part.cost -> dbo.part.price
-- expect: dbo.part.price -> dbo.part.with_tax
CREATE TABLE stg.part (cost MONEY, code VARCHAR(10));
CREATE TABLE dbo.part (id INT IDENTITY(1, 1), part_code VARCHAR(10), with_tax AS price * 1.2, price MONEY);

INSERT dbo.part SELECT code, cost FROM stg.part WITH (NOLOCK);
