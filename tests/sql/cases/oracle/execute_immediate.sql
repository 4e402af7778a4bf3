-- dialect: oracle
-- about: dynamic SQL in q-quotes, with INTO and USING
-- expect: app.orders.total -> dw.kpi.value
CREATE TABLE app.orders (total NUMBER, state VARCHAR2(10));
CREATE TABLE dw.kpi (name VARCHAR2(20), value NUMBER);

DECLARE
  v NUMBER;
  stmt VARCHAR2(200) := q'[INSERT INTO dw.kpi (value, name) VALUES (:1, 'sales')]';
BEGIN
  EXECUTE IMMEDIATE 'TRUNCATE TABLE dw.kpi';
  EXECUTE IMMEDIATE 'SELECT SUM(total) FROM app.orders ' || 'WHERE state = :s' INTO v USING 'PAID';
  EXECUTE IMMEDIATE stmt USING v;
END;
/
