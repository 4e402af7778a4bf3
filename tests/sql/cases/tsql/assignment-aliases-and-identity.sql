-- dialect: tsql
-- about: 'Name' = value, IDENTITY() in SELECT INTO, PARSE ... USING, and a running total through a variable
-- expect: dbo.lines.price -> dbo.totals.total
-- expect: dbo.lines.quantity -> dbo.totals.total
-- expect: dbo.lines.sold -> dbo.totals.sold_on
-- expect: dbo.totals.total -> dbo.totals.running
-- allow: dbo.totals.running -> dbo.totals.running
CREATE TABLE dbo.lines (price money, quantity int, sold varchar(20))
GO
SELECT IDENTITY(int, 1, 1) AS id, 'total' = price * quantity, TRY_PARSE(sold AS date USING 'de-DE') AS sold_on, 0 AS running
INTO dbo.totals FROM dbo.lines
GO
DECLARE @sum money = 0
UPDATE dbo.totals SET @sum = running = @sum + total
