-- dialect: trino
-- about: a materialized view with a grace period and a cube
-- expect: raw.ship.origin -> dw.ship.origin
-- expect: raw.ship.kg -> dw.ship.total
CREATE TABLE raw.ship (origin VARCHAR, dest VARCHAR, kg DOUBLE, late BOOLEAN);

CREATE OR REPLACE MATERIALIZED VIEW dw.ship GRACE PERIOD INTERVAL '1' HOUR WITH (format = 'ORC') AS
SELECT origin, sum(kg) FILTER (WHERE late) AS total FROM raw.ship GROUP BY CUBE (origin, dest);
