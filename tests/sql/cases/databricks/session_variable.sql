-- dialect: databricks
-- about: a declared variable carries a value
-- expect: silver.fx.rate -> gold.bill.eur
-- expect: silver.bill.usd -> gold.bill.eur
CREATE TABLE silver.fx (rate DOUBLE);
CREATE TABLE silver.bill (usd DOUBLE);

DECLARE OR REPLACE VARIABLE usd_rate DOUBLE DEFAULT 1;
SET VAR usd_rate = (SELECT max(rate) FROM silver.fx);
CREATE TABLE gold.bill AS SELECT usd * usd_rate AS eur FROM silver.bill;
