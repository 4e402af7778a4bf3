-- dialect: snowflake
-- about: SWAP copies each column both ways
-- expect: core.rate_next.code -> core.rate.code
-- expect: core.rate_next.value -> core.rate.value
-- expect: core.rate.code -> core.rate_next.code
-- expect: core.rate.value -> core.rate_next.value
CREATE TABLE core.rate (code STRING, value FLOAT);
CREATE TABLE core.rate_next LIKE core.rate;

ALTER TABLE core.rate SWAP WITH core.rate_next;
