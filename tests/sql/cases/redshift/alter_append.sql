-- dialect: redshift
-- about: ALTER TABLE APPEND moves rows, matching columns by name
-- expect: stg.sale.id -> dw.sale.id
-- expect: stg.sale.amount -> dw.sale.amount
CREATE TABLE stg.sale (amount INT, id INT);
CREATE TABLE dw.sale (id INT, amount INT, note VARCHAR(20));

ALTER TABLE dw.sale APPEND FROM stg.sale FILLTARGET;
