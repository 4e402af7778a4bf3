-- dialect: snowflake
-- about: CREATE OR REPLACE starts a temporary table's life again
-- expect: raw.web.visits -> mart.web.n
-- expect: raw.app.opens -> mart.app.n
CREATE TABLE raw.web (visits INT);
CREATE TABLE raw.app (opens INT);

CREATE OR REPLACE TEMP TABLE t AS SELECT visits AS n FROM raw.web;
CREATE TABLE mart.web AS SELECT * FROM t;
CREATE OR REPLACE TEMP TABLE t AS SELECT opens AS n FROM raw.app;
CREATE TABLE mart.app AS SELECT * FROM t;
