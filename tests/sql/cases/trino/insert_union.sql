-- dialect: trino
-- about: INSERT with a column list takes both arms by position
-- expect: raw.card.paid -> dw.payment.amount
-- expect: raw.card.pan -> dw.payment.ref
-- expect: raw.bank.credit -> dw.payment.amount
-- expect: raw.bank.iban -> dw.payment.ref
CREATE TABLE raw.card (pan VARCHAR, paid DOUBLE);
CREATE TABLE raw.bank (credit DOUBLE, iban VARCHAR);
CREATE TABLE dw.payment (ref VARCHAR, amount DOUBLE);

INSERT INTO dw.payment (amount, ref) SELECT paid, pan FROM raw.card UNION ALL SELECT * FROM raw.bank;
