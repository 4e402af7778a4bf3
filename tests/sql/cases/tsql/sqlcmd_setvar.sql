-- dialect: tsql
-- about: sqlcmd fills in the variables that the script sets
-- expect: stage.dbo.sale.amount -> mart.sale.amount
:setvar StageDb "stage"
:setvar Layer mart
GO
SELECT amount INTO $(Layer).sale FROM [$(StageDb)].dbo.sale
GO
