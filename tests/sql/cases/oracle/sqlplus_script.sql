-- dialect: oracle
-- about: SQL*Plus commands, a lone slash and CURRENT_SCHEMA
-- expect: sales.deal.amount -> sales.won.value
SET SERVEROUTPUT ON
WHENEVER SQLERROR EXIT FAILURE
PROMPT Building today's tables
CREATE TABLE sales.deal (amount NUMBER, stage VARCHAR2(10))
/
CREATE TABLE trial.deal (amount NUMBER, stage VARCHAR2(10))
/
REM the rest runs in sales
ALTER SESSION SET CURRENT_SCHEMA = sales;
CREATE TABLE won AS SELECT amount
  / 100 AS value FROM deal WHERE stage = '&stage'
/
EXIT
