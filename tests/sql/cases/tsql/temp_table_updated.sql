-- dialect: tsql
-- about: a temporary table is filled, then updated, then read
-- expect: dbo.policy.policy_no -> rpt.exposure.policy
-- expect: dbo.claim.reserve -> rpt.exposure.amount
CREATE TABLE dbo.policy (policy_no INT, premium MONEY);
CREATE TABLE dbo.claim (policy_no INT, reserve MONEY);
CREATE TABLE rpt.exposure (policy INT, amount MONEY);
GO
CREATE PROCEDURE rpt.build_exposure AS
IF OBJECT_ID('tempdb..#work') IS NOT NULL DROP TABLE #work
CREATE TABLE #work (p INT, a MONEY, unused MONEY)
INSERT #work (p, unused) SELECT policy_no, premium FROM dbo.policy
UPDATE w SET a = c.reserve FROM #work w JOIN dbo.claim c ON c.policy_no = w.p
INSERT rpt.exposure SELECT p, a FROM #work
GO
