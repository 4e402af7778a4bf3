-- dialect: tsql
-- about: two procedures' temporary tables of one name do not mix
-- expect: dbo.buyer.name -> rpt.buyers.label
-- expect: dbo.seller.firm -> rpt.sellers.label
CREATE TABLE dbo.buyer (name VARCHAR(40));
CREATE TABLE dbo.seller (firm VARCHAR(40));
CREATE TABLE rpt.buyers (label VARCHAR(40));
CREATE TABLE rpt.sellers (label VARCHAR(40));
GO
CREATE PROC rpt.list_buyers AS
SELECT name AS x INTO #t FROM dbo.buyer
INSERT rpt.buyers SELECT x FROM #t
GO
CREATE PROC rpt.list_sellers AS
SELECT firm AS x INTO #t FROM dbo.seller
INSERT rpt.sellers SELECT x FROM #t
GO
