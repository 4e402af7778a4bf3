-- dialect: clickhouse
-- about: the condition of an -If aggregate carries no value; a parametric aggregate reads its second list
-- expect: raw.request.bytes -> dw.health.ok_bytes
-- expect: raw.request.ms -> dw.health.p95
CREATE TABLE raw.request (status UInt16, bytes UInt64, ms UInt32) ENGINE = Memory;

CREATE MATERIALIZED VIEW dw.health ENGINE = MergeTree ORDER BY tuple() POPULATE AS
SELECT sumIf(bytes, status = 200) AS ok_bytes, quantileState(0.95)(ms) AS p95 FROM raw.request;
