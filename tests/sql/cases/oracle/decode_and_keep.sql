-- dialect: oracle
-- about: DECODE's selector and the ordering of KEEP and LISTAGG carry no values
-- expect: fin.entry.debit -> fin.account_v.net
-- expect: fin.entry.credit -> fin.account_v.net
-- expect: fin.entry.memo -> fin.account_v.last_memo
-- expect: fin.entry.ref -> fin.account_v.refs
CREATE TABLE fin.entry (side CHAR(1), debit NUMBER, credit NUMBER, memo VARCHAR2(80), ref VARCHAR2(9), booked DATE);

CREATE VIEW fin.account_v AS
SELECT SUM(DECODE(side, 'D', debit, -credit)) AS net,
       MAX(memo) KEEP (DENSE_RANK LAST ORDER BY booked) AS last_memo,
       LISTAGG(ref, ',') WITHIN GROUP (ORDER BY booked) AS refs
FROM fin.entry;
