-- dialect: snowflake
-- about: a scheduled task runs its statement
-- expect: raw.ping.host -> core.uptime.server
-- expect: raw.ping.ms -> core.uptime.latency
CREATE TABLE raw.ping (ms INT, host STRING);
CREATE TABLE core.uptime (server STRING, latency FLOAT);

CREATE OR REPLACE TASK ops.roll_up WAREHOUSE = transform SCHEDULE = 'USING CRON 0 2 * * * UTC'
AS INSERT INTO core.uptime SELECT host, AVG(ms) FROM raw.ping GROUP BY host;
ALTER TASK ops.roll_up RESUME;
