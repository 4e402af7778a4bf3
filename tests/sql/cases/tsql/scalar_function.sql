-- dialect: tsql
-- about: a scalar function's result comes from its body
-- expect: dbo.item.price -> rpt.item.sale_price
-- expect: dbo.promo.cut -> rpt.item.sale_price
CREATE TABLE dbo.item (price MONEY, family INT);
CREATE TABLE dbo.promo (family INT, cut MONEY);
GO
CREATE FUNCTION dbo.reduced (@price MONEY, @family INT) RETURNS MONEY AS
BEGIN
    DECLARE @cut MONEY
    SELECT @cut = cut FROM dbo.promo WHERE family = @family
    RETURN @price - ISNULL(@cut, 0)
END
GO
CREATE VIEW rpt.item AS SELECT dbo.reduced(price, family) AS sale_price FROM dbo.item
GO
