-- dialect: tsql
-- about: with no DDL, a single source holds every column, through a temporary table
-- expect: erp.ledger.account -> rpt.balance.account
-- expect: erp.ledger.debit -> rpt.balance.net
-- expect: erp.ledger.credit -> rpt.balance.net
SELECT account, debit - credit AS net INTO #b FROM erp.ledger WHERE posted = 1
INSERT INTO rpt.balance (net, account) SELECT SUM(net), account FROM #b GROUP BY account
