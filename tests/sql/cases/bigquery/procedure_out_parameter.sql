-- dialect: bigquery
-- about: a value comes back from a procedure through an OUT parameter
-- expect: fin.fx.rate -> fin.bill_eur.eur
-- expect: fin.bill.usd -> fin.bill_eur.eur
CREATE TABLE fin.fx (code STRING, rate NUMERIC);
CREATE TABLE fin.bill (usd NUMERIC);

CREATE OR REPLACE PROCEDURE fin.get_rate(IN wanted STRING, OUT result NUMERIC)
BEGIN
  SET result = (SELECT rate FROM fin.fx WHERE code = wanted);
END;

BEGIN
  DECLARE r NUMERIC;
  CALL fin.get_rate('USD', r);
  CREATE OR REPLACE TABLE fin.bill_eur AS SELECT usd * r AS eur FROM fin.bill;
END;
