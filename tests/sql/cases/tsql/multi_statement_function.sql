-- dialect: tsql
-- about: a function that fills its return table is looked through
-- expect: dbo.depot.town -> rpt.place.name
-- expect: dbo.shop.city -> rpt.place.name
CREATE TABLE dbo.depot (town VARCHAR(40), code INT);
CREATE TABLE dbo.shop (city VARCHAR(40), code INT);
GO
CREATE FUNCTION dbo.places () RETURNS @found TABLE (code INT, name VARCHAR(40)) AS
BEGIN
    INSERT @found SELECT code, town FROM dbo.depot
    INSERT @found (name, code) SELECT city, code FROM dbo.shop
    RETURN
END
GO
CREATE VIEW rpt.place AS SELECT name FROM dbo.places()
GO
