-- dialect: tsql
-- about: USE and the db..table spelling pick between same-named tables
-- expect: sales.dbo.deal.value -> archive.dbo.deal_copy.value
-- expect: archive.dbo.deal.cost -> archive.dbo.deal_copy.value
USE sales
GO
CREATE TABLE deal (value MONEY, cost MONEY)
GO
USE [archive]
GO
CREATE TABLE deal (value MONEY, cost MONEY)
SELECT value INTO deal_copy FROM sales..deal UNION ALL SELECT cost FROM deal
GO
