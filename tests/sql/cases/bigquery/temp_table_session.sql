-- dialect: bigquery
-- about: a temporary table is the same with or without _SESSION
-- expect: raw.ride.city -> dw.city_fare.city
-- expect: raw.ride.fare -> dw.city_fare.paid
-- expect: raw.ride.tip -> dw.city_fare.paid
CREATE TABLE raw.ride (city STRING, fare NUMERIC, tip NUMERIC, km FLOAT64);
CREATE TABLE dw.city_fare (city STRING, paid NUMERIC);

CREATE TEMP TABLE rides AS SELECT km, fare + tip AS paid, city FROM raw.ride;
INSERT INTO dw.city_fare SELECT city, SUM(paid) FROM _SESSION.rides GROUP BY city;
DROP TABLE rides;
