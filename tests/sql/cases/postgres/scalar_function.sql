-- dialect: postgres
-- about: a function's result comes from its body; an argument that only filters carries no value
-- expect: fin.bill.amount -> fin.bill_eur.eur
-- expect: fin.fx.rate -> fin.bill_eur.eur
CREATE TABLE fin.fx (code text, rate numeric);
CREATE TABLE fin.bill (amount numeric, currency text);

CREATE FUNCTION fin.to_eur(numeric, text) RETURNS numeric LANGUAGE sql STABLE
AS 'SELECT $1 * rate FROM fin.fx WHERE code = $2';

CREATE VIEW fin.bill_eur AS SELECT fin.to_eur(amount, currency) AS eur FROM fin.bill;
