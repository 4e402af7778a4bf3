-- dialect: bigquery
-- about: COPY and a snapshot copy each column
-- expect: dw.plan.id -> backup.plan_copy.id
-- expect: dw.plan.fee -> backup.plan_copy.fee
-- expect: dw.plan.id -> backup.plan_snapshot.id
-- expect: dw.plan.fee -> backup.plan_snapshot.fee
CREATE TABLE dw.plan (id INT64, fee NUMERIC);

CREATE TABLE backup.plan_copy COPY dw.plan;
CREATE SNAPSHOT TABLE backup.plan_snapshot CLONE dw.plan
FOR SYSTEM_TIME AS OF TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 HOUR);
