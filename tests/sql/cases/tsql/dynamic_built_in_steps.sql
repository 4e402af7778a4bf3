-- dialect: tsql
-- about: EXEC runs text that was built in steps from a known name
-- expect: stg.feed.raw_name -> dbo.feed.name
CREATE TABLE stg.feed (raw_name VARCHAR(40), name VARCHAR(40));
CREATE TABLE dbo.feed (name VARCHAR(40));
GO
DECLARE @table SYSNAME = 'feed', @sql NVARCHAR(MAX)
SET @sql = 'INSERT INTO dbo.' + QUOTENAME(@table) + ' (name) '
SET @sql += 'SELECT raw_name FROM stg.' + @table
EXEC (@sql)
GO
