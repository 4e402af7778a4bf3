-- dialect: tsql
-- about: a table passed to a procedure is looked through
-- expect: stg.basket.item -> dbo.pick.sku
-- expect: stg.basket.n -> dbo.pick.qty
CREATE TABLE stg.basket (n INT, item INT);
CREATE TABLE dbo.pick (qty INT, sku INT);
CREATE TYPE dbo.line_list AS TABLE (a INT, b INT);
GO
CREATE PROC dbo.add_picks @lines dbo.line_list READONLY AS
INSERT dbo.pick (sku, qty) SELECT a, b FROM @lines
GO
DECLARE @l dbo.line_list
INSERT @l SELECT item, n FROM stg.basket
EXEC dbo.add_picks @l
GO
