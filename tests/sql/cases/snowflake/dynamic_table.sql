-- dialect: snowflake
-- about: a dynamic table is defined by its query
-- expect: raw.scan.parcel_no -> mart.parcel.id
-- expect: raw.scan.scanned_at -> mart.parcel.last_seen
CREATE TABLE raw.scan (parcel_no INT, scanned_at TIMESTAMP, depot STRING);

CREATE OR REPLACE DYNAMIC TABLE mart.parcel (id, last_seen)
TARGET_LAG = '20 minutes' WAREHOUSE = transform REFRESH_MODE = INCREMENTAL
AS SELECT parcel_no, MAX(scanned_at) FROM raw.scan GROUP BY 1;
