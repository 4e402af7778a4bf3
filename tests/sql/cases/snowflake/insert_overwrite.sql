-- dialect: snowflake
-- about: INSERT OVERWRITE INTO fills by position
-- expect: raw.fx.quote -> core.fx.currency
-- expect: raw.fx.mid -> core.fx.rate
CREATE TABLE raw.fx (mid FLOAT, quote STRING, rate FLOAT);
CREATE TRANSIENT TABLE core.fx (currency STRING, rate FLOAT) CLUSTER BY (currency);

INSERT OVERWRITE INTO core.fx SELECT quote, mid FROM raw.fx;
