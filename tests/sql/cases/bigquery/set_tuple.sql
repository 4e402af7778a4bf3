-- dialect: bigquery
-- about: SET fills several variables from one struct, by position
-- expect: raw.temp.low -> dw.extreme.coldest
-- expect: raw.temp.high -> dw.extreme.hottest
DECLARE a, b FLOAT64;
CREATE TABLE raw.temp (low FLOAT64, high FLOAT64);
CREATE TABLE dw.extreme (hottest FLOAT64, coldest FLOAT64);

SET (a, b) = (SELECT AS STRUCT MIN(low), MAX(high) FROM raw.temp);
INSERT dw.extreme VALUES (b, a);
