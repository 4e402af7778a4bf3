-- dialect: clickhouse
-- about: MATERIALIZED and ALIAS columns take no position and come from their expressions
-- expect: raw.hit.t -> dw.hit.seen
-- expect: raw.hit.u -> dw.hit.url
-- expect: dw.hit.seen -> dw.hit.day
-- expect: dw.hit.url -> dw.hit.host
CREATE TABLE raw.hit (t DateTime, u String) ENGINE = Log;
CREATE TABLE dw.hit (seen DateTime CODEC(Delta, ZSTD), day Date MATERIALIZED toDate(seen), url String, host String ALIAS domain(url))
ENGINE = MergeTree PARTITION BY toYYYYMM(seen) ORDER BY seen TTL seen + INTERVAL 1 YEAR;

INSERT INTO dw.hit SELECT t, u FROM raw.hit SETTINGS max_threads = 2;
