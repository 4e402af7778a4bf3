-- dialect: tsql
-- about: sp_rename copies each column to the new name
-- expect: dbo.tariff_next.zone -> dbo.tariff.zone
-- expect: dbo.tariff_next.fee -> dbo.tariff.fee
CREATE TABLE dbo.tariff_next (zone INT, fee MONEY);
GO
EXEC sp_rename 'dbo.tariff_next', 'tariff';
