-- dialect: oracle
-- about: a package's procedure calls its private function and procedure
-- expect: fin.bill.amount -> fin.bill_eur.eur
-- expect: fin.bill.bill_no -> fin.bill_eur.id
-- expect: fin.fx.rate -> fin.bill_eur.eur
CREATE TABLE fin.bill (bill_no NUMBER, amount NUMBER, currency CHAR(3));
CREATE TABLE fin.fx (code CHAR(3), rate NUMBER);
CREATE TABLE fin.bill_eur (id NUMBER, eur NUMBER);

CREATE OR REPLACE PACKAGE fin.billing AS
  PROCEDURE convert_all;
END billing;
/
CREATE OR REPLACE PACKAGE BODY fin.billing AS
  FUNCTION rate_of (p_code CHAR) RETURN NUMBER IS
    v NUMBER;
  BEGIN
    SELECT rate INTO v FROM fin.fx WHERE code = p_code;
    RETURN v;
  END rate_of;

  PROCEDURE store (p_eur NUMBER, p_id NUMBER) IS
  BEGIN
    INSERT INTO fin.bill_eur VALUES (p_id, p_eur);
  END store;

  PROCEDURE convert_all IS
  BEGIN
    FOR b IN (SELECT * FROM fin.bill) LOOP
      store(p_id => b.bill_no, p_eur => b.amount * rate_of(b.currency));
    END LOOP;
  END convert_all;
END billing;
/
