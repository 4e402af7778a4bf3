-- dialect: oracle
-- about: RETURNING INTO carries a deleted row's values on
-- expect: app.voucher.code -> hist.voucher.voucher
-- expect: app.voucher.worth -> hist.voucher.amount
CREATE TABLE app.voucher (id NUMBER, code VARCHAR2(12), worth NUMBER);
CREATE TABLE hist.voucher (amount NUMBER, voucher VARCHAR2(12));

CREATE PROCEDURE app.redeem (p_id NUMBER) AS
  c VARCHAR2(12); w NUMBER;
BEGIN
  DELETE app.voucher WHERE id = p_id RETURNING code, worth INTO c, w;
  INSERT INTO hist.voucher VALUES (w, c);
END;
/
