-- dialect: redshift
-- about: CTAS with distribution and sort keys, over a table with encodings
-- expect: ops.ride.rider -> mart.ride.who
-- expect: ops.ride.started -> mart.ride.minutes
-- expect: ops.ride.ended -> mart.ride.minutes
CREATE TABLE ops.ride (rider INT ENCODE az64, started TIMESTAMP ENCODE raw, ended TIMESTAMP, minute INT)
DISTSTYLE KEY DISTKEY (rider) COMPOUND SORTKEY (started);

CREATE TABLE mart.ride DISTKEY (who) SORTKEY (who) AS
SELECT rider AS who, DATEDIFF(minute, started, ended) AS minutes FROM ops.ride;
