-- dialect: databricks
-- about: DEEP and SHALLOW CLONE copy each column
-- expect: gold.kpi.name -> backup.kpi.name
-- expect: gold.kpi.value -> backup.kpi.value
-- expect: gold.kpi.name -> dev.kpi.name
-- expect: gold.kpi.value -> dev.kpi.value
CREATE TABLE gold.kpi (name STRING, value DOUBLE);

CREATE OR REPLACE TABLE backup.kpi DEEP CLONE gold.kpi;
CREATE TABLE dev.kpi SHALLOW CLONE gold.kpi VERSION AS OF 12;
