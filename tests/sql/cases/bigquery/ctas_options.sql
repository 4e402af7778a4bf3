-- dialect: bigquery
-- about: CTAS with partitioning, clustering and options
-- expect: raw.hit.seen_at -> dw.hit.day
-- expect: raw.hit.page -> dw.hit.page
CREATE TABLE raw.hit (seen_at TIMESTAMP, page STRING, bot BOOL);

CREATE OR REPLACE TABLE dw.hit PARTITION BY day CLUSTER BY page OPTIONS (description = 'Human hits')
AS SELECT DATE(seen_at) AS day, page, FROM raw.hit WHERE NOT bot;
