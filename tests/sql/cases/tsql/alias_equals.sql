-- dialect: tsql
-- about: a select item written as alias = expression
-- expect: hr.staff.given -> hr.card.full_name
-- expect: hr.staff.family -> hr.card.full_name
-- expect: hr.staff.born -> hr.card.age
CREATE TABLE hr.staff (given NVARCHAR(40), family NVARCHAR(40), born DATE, age INT, year INT);
GO
CREATE VIEW hr.card WITH SCHEMABINDING AS
SELECT TOP (100) PERCENT full_name = given + N' ' + family, [age] = DATEDIFF(year, born, GETDATE())
FROM hr.staff ORDER BY family
GO
