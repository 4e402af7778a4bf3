-- dialect: spark
-- about: a partition column declared first moves last; static ones take no position
-- expect: logs.hit.url -> agg.hit.page
-- expect: logs.hit.ms -> agg.hit.latency
-- expect: logs.hit.land -> agg.hit.country
CREATE TABLE logs.hit (land STRING, ms INT, url STRING) USING parquet;
CREATE TABLE agg.hit (day STRING, country STRING, page STRING, latency INT) USING parquet PARTITIONED BY (day, country);

INSERT OVERWRITE agg.hit PARTITION (day = '2024-03-01', country) SELECT url, ms, land FROM logs.hit;
