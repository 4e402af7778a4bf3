-- dialect: clickhouse
-- about: CREATE TABLE AS a table copies only structure; EXCHANGE copies both ways
-- expect: dw.rate.code -> dw.rate_next.code
-- expect: dw.rate.value -> dw.rate_next.value
-- expect: dw.rate_next.code -> dw.rate.code
-- expect: dw.rate_next.value -> dw.rate.value
CREATE TABLE dw.rate (code String, value Float64) ENGINE = MergeTree ORDER BY code;
CREATE TABLE dw.rate_next AS dw.rate;

EXCHANGE TABLES dw.rate_next AND dw.rate;
