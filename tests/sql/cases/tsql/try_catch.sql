-- dialect: tsql
-- about: both arms of an IF and the CATCH block may run
-- expect: stg.pay.gross -> dbo.pay.amount
-- expect: stg.pay.net -> dbo.pay.amount
-- expect: stg.pay.ref -> etl.reject.ref
CREATE TABLE stg.pay (ref INT, gross MONEY, net MONEY);
CREATE TABLE dbo.pay (amount MONEY);
CREATE TABLE etl.reject (ref INT, reason NVARCHAR(4000));
GO
CREATE PROCEDURE dbo.load_pay (@gross BIT = 0) WITH EXECUTE AS OWNER AS
BEGIN TRY
    BEGIN TRANSACTION
    IF @gross = 1 INSERT dbo.pay SELECT gross FROM stg.pay
    ELSE INSERT dbo.pay SELECT net FROM stg.pay
    COMMIT TRANSACTION
END TRY
BEGIN CATCH
    IF XACT_STATE() <> 0 ROLLBACK
    INSERT etl.reject SELECT ref, ERROR_MESSAGE() FROM stg.pay;
    THROW;
END CATCH
GO
