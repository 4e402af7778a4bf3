-- dialect: tsql
-- about: statements in one batch with nothing between them
-- expect: dbo.trip.driver -> rpt.driver.name
-- expect: dbo.trip.km -> rpt.driver.distance
-- expect: dbo.fine.amount -> rpt.driver.fines
CREATE TABLE dbo.trip (driver VARCHAR(20), km INT)
CREATE TABLE dbo.fine (driver VARCHAR(20), amount MONEY)
CREATE TABLE rpt.driver (name VARCHAR(20), distance INT, fines MONEY)
SET NOCOUNT ON
BEGIN TRAN
TRUNCATE TABLE rpt.driver
INSERT INTO rpt.driver (name, distance)
SELECT driver, SUM(km) FROM dbo.trip GROUP BY driver
UPDATE rpt.driver
SET fines = CASE WHEN distance > 0 THEN f.amount ELSE 0 END
FROM dbo.fine f WHERE f.driver = name
IF @@ROWCOUNT = 0 PRINT 'no fines'
COMMIT
