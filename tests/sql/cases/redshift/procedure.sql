-- dialect: redshift
-- about: a procedure with a record loop and dynamic SQL
-- expect: ops.tenant.name -> ops.bill.tenant
-- expect: ops.tenant.seats -> ops.bill.amount
-- expect: ops.bill.amount -> hist.bill.charged
CREATE TABLE ops.tenant (name VARCHAR(40), seats INT);
CREATE TABLE ops.bill (amount INT, tenant VARCHAR(40));
CREATE TABLE hist.bill (charged INT);

CREATE OR REPLACE PROCEDURE ops.bill_all(price IN INT) NONATOMIC AS $$
DECLARE t RECORD;
BEGIN
  FOR t IN SELECT name, seats FROM ops.tenant LOOP
    INSERT INTO ops.bill VALUES (t.seats * price, t.name);
  END LOOP;
  EXECUTE 'INSERT INTO hist.bill ' || 'SELECT amount FROM ops.bill';
END;
$$ LANGUAGE plpgsql;
