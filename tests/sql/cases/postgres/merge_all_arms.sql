-- dialect: postgres
-- about: MERGE under a WITH, with delete, update, do-nothing and positional insert arms
-- expect: src.change.acct -> dw.account.id
-- expect: src.change.delta -> dw.account.balance
-- expect: src.change.holder -> dw.account.owner
-- allow: dw.account.balance -> dw.account.balance
CREATE TABLE src.change (op char(1), holder text, delta numeric, acct int);
CREATE TABLE dw.account (id int, balance numeric, owner text);

WITH pending AS (SELECT * FROM src.change)
MERGE INTO dw.account a USING pending c ON a.id = c.acct
WHEN MATCHED AND c.op = 'D' THEN DELETE
WHEN MATCHED AND c.delta = 0 THEN DO NOTHING
WHEN MATCHED THEN UPDATE SET balance = balance + c.delta
WHEN NOT MATCHED THEN INSERT VALUES (c.acct, c.delta, c.holder);
