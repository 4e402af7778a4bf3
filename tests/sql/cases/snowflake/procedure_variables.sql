-- dialect: snowflake
-- about: values pass through SELECT INTO and LET, and are bound with a colon
-- expect: fin.sale.amount -> fin.kpi.margin
-- expect: fin.sale.cost -> fin.kpi.margin
-- expect: fin.sale.sold_on -> fin.kpi.as_of
CREATE TABLE fin.sale (amount NUMBER, cost NUMBER, sold_on DATE, region STRING);
CREATE TABLE fin.kpi (as_of DATE, margin NUMBER);

CREATE OR REPLACE PROCEDURE fin.save_kpi(wanted STRING) RETURNS STRING LANGUAGE SQL EXECUTE AS CALLER AS
$$
DECLARE
  income NUMBER; spent NUMBER DEFAULT 0; newest DATE;
BEGIN
  SELECT SUM(amount), SUM(cost), MAX(sold_on) INTO :income, :spent, :newest FROM fin.sale WHERE region = :wanted;
  LET gain NUMBER := income - spent;
  INSERT INTO fin.kpi (margin, as_of) VALUES (:gain, :newest);
  RETURN 'done';
END;
$$;
