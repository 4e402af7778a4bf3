-- dialect: tsql
-- about: a value comes back from a called procedure through an OUTPUT parameter
-- expect: dbo.tax.pct -> dbo.quote.tax_pct
CREATE TABLE dbo.tax (country CHAR(2), pct DECIMAL(5, 2));
CREATE TABLE dbo.office (country CHAR(2));
CREATE TABLE dbo.quote (tax_pct DECIMAL(5, 2));
GO
CREATE PROC dbo.get_tax @country CHAR(2), @pct DECIMAL(5, 2) OUTPUT AS
SELECT @pct = pct FROM dbo.tax WHERE country = @country
GO
CREATE PROC dbo.make_quote AS
DECLARE @c CHAR(2) = (SELECT TOP 1 country FROM dbo.office), @t DECIMAL(5, 2), @rc INT
EXEC @rc = dbo.get_tax @pct = @t OUTPUT, @country = @c
INSERT dbo.quote VALUES (@t)
GO
