-- dialect: tsql
-- about: UPDATE names its target by an alias that FROM defines
-- expect: stg.rate.pct -> dbo.loan.interest
-- expect: stg.rate.margin -> dbo.loan.interest
CREATE TABLE dbo.loan (band INT, interest DECIMAL(6, 3), pct DECIMAL(6, 3));
CREATE TABLE stg.rate (band INT, pct DECIMAL(6, 3), margin DECIMAL(6, 3));

UPDATE l SET l.interest = r.pct + margin
FROM stg.rate r INNER JOIN dbo.loan l WITH (ROWLOCK) ON l.band = r.band
OPTION (MAXDOP 1);
