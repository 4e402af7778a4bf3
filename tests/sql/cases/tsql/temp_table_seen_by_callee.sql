-- dialect: tsql
-- about: a called procedure reads its caller's temporary table
-- expect: dbo.meter.kwh -> rpt.usage.total
CREATE TABLE dbo.meter (kwh INT, volts INT);
CREATE TABLE rpt.usage (total INT);
GO
CREATE PROC rpt.save_usage AS INSERT rpt.usage SELECT SUM(v) FROM #readings
GO
CREATE PROC rpt.run_usage AS
BEGIN
    SELECT kwh AS v INTO #readings FROM dbo.meter;
    EXEC rpt.save_usage;
END
GO
