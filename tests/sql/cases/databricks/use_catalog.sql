-- dialect: databricks
-- about: USE CATALOG and USE SCHEMA, in an exported notebook
-- expect: prod.sales.deal.value -> prod.sales.won.value
CREATE TABLE prod.sales.deal (value DOUBLE);
CREATE TABLE dev.sales.deal (value DOUBLE);

-- COMMAND ----------

USE CATALOG prod;
USE SCHEMA sales;

-- COMMAND ----------

CREATE TABLE won AS SELECT value FROM IDENTIFIER('deal') WHERE value > :minimum;
OPTIMIZE won ZORDER BY (value);
