-- dialect: tsql
-- about: OUTER APPLY of a correlated TOP 1, then of an expression over it
-- expect: dbo.client.name -> rpt.last_order.name
-- expect: dbo.orders.net -> rpt.last_order.gross
-- expect: dbo.orders.tax -> rpt.last_order.gross
CREATE TABLE dbo.client (id INT, name NVARCHAR(40));
CREATE TABLE dbo.orders (client_id INT, net MONEY, tax MONEY, placed DATE);
GO
CREATE VIEW rpt.last_order AS
SELECT name, gross
FROM dbo.client c
OUTER APPLY (SELECT TOP 1 o.net, o.tax FROM dbo.orders o WHERE o.client_id = c.id ORDER BY o.placed DESC) x
CROSS APPLY (SELECT x.net + x.tax AS gross) y;
