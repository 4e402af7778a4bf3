-- dialect: tsql
-- about: a cursor is fetched into variables by position
-- expect: dbo.lease.tenant -> dbo.reminder.addressee
-- expect: dbo.lease.rent -> dbo.reminder.due
CREATE TABLE dbo.lease (tenant NVARCHAR(40), rent MONEY, ends DATE);
CREATE TABLE dbo.reminder (due MONEY, addressee NVARCHAR(40));
GO
CREATE PROCEDURE dbo.remind AS
BEGIN
    DECLARE @who NVARCHAR(40), @sum MONEY, @ends DATE
    DECLARE leases CURSOR LOCAL FAST_FORWARD FOR SELECT tenant, ends, rent FROM dbo.lease
    OPEN leases
    FETCH NEXT FROM leases INTO @who, @ends, @sum
    WHILE @@FETCH_STATUS = 0
    BEGIN
        IF @ends > GETDATE() INSERT dbo.reminder VALUES (@sum, @who)
        FETCH NEXT FROM leases INTO @who, @ends, @sum
    END
    CLOSE leases
    DEALLOCATE leases
END
GO
