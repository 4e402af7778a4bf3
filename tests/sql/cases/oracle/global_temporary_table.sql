-- dialect: oracle
-- about: a global temporary table is looked through
-- expect: fin.entry.account -> fin.balance.account
-- expect: fin.entry.debit -> fin.balance.net
-- expect: fin.entry.credit -> fin.balance.net
CREATE TABLE fin.entry (account NUMBER, debit NUMBER, credit NUMBER);
CREATE TABLE fin.balance (net NUMBER, account NUMBER);
CREATE GLOBAL TEMPORARY TABLE fin.work (a NUMBER, n NUMBER) ON COMMIT PRESERVE ROWS;

INSERT INTO fin.work SELECT account, debit - credit FROM fin.entry;
INSERT INTO fin.balance SELECT SUM(n), a FROM fin.work GROUP BY a;
