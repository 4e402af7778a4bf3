-- dialect: snowflake
-- about: USE DATABASE and USE SCHEMA fill in the missing parts
-- expect: prod.sales.deal.value -> prod.mart.won.value
-- expect: dev.sales.deal.value -> dev.sales.won.value
CREATE TABLE prod.sales.deal (value NUMBER);
CREATE TABLE dev.sales.deal (value NUMBER);

USE ROLE transformer;
USE WAREHOUSE transform;
USE DATABASE prod;
USE SCHEMA mart;
CREATE VIEW won AS SELECT value FROM sales.deal;
USE SCHEMA dev.sales;
CREATE VIEW won AS SELECT value FROM deal;
