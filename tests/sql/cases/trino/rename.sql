-- dialect: trino
-- about: RENAME copies each column
-- expect: dw.fee_next.code -> dw.fee.code
-- expect: dw.fee_next.amount -> dw.fee.amount
CREATE TABLE dw.fee_next (code VARCHAR, amount DOUBLE);

ALTER TABLE dw.fee_next RENAME TO dw.fee;
