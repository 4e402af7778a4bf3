-- dialect: bigquery
-- about: a materialized view with options
-- expect: raw.play.track -> dw.track_time.track
-- expect: raw.play.seconds -> dw.track_time.total
CREATE TABLE raw.play (track STRING, seconds INT64, skipped BOOL);

CREATE MATERIALIZED VIEW dw.track_time OPTIONS (enable_refresh = true) AS
SELECT track, SUM(IF(skipped, 0, seconds)) AS total FROM raw.play GROUP BY track;
