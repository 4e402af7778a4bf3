-- dialect: oracle
-- about: in a query, a column wins over a variable of the same name
-- expect: app.fee.amount -> app.fee_copy.amount
CREATE TABLE app.fee (amount NUMBER);
CREATE TABLE app.cap (highest NUMBER);
CREATE TABLE app.fee_copy (amount NUMBER);

DECLARE
  amount NUMBER;
BEGIN
  SELECT highest INTO amount FROM app.cap;
  INSERT INTO app.fee_copy SELECT amount FROM app.fee;
END;
/
