-- dialect: spark
-- about: a query straight over a file
-- expect-object: /data/lake/events -> agg.event
-- allow: /data/lake/events.kind -> agg.event.kind
CREATE TABLE agg.event USING parquet AS SELECT kind FROM parquet.`/data/lake/events`;
