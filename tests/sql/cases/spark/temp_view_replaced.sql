-- dialect: spark
-- about: a temporary view that is replaced does not mix its two definitions
-- expect: src.web.visits -> agg.web.n
-- expect: src.app.opens -> agg.app.n
CREATE TABLE src.web (visits INT) USING parquet;
CREATE TABLE src.app (opens INT) USING parquet;

CREATE OR REPLACE TEMPORARY VIEW v AS SELECT visits AS n FROM src.web;
CREATE TABLE agg.web USING parquet AS SELECT * FROM v;
CREATE OR REPLACE TEMPORARY VIEW v AS SELECT opens AS n FROM src.app;
CREATE TABLE agg.app USING parquet AS SELECT * FROM v;
