-- dialect: mysql
-- about: a scheduled event runs its statement
-- expect: app.session.bytes -> rpt.load.traffic
CREATE TABLE app.session (bytes BIGINT, opened DATETIME);
CREATE TABLE rpt.`load` (traffic BIGINT);

CREATE EVENT rpt.hourly ON SCHEDULE EVERY 1 HOUR
DO INSERT INTO rpt.`load` SELECT SUM(bytes) FROM app.session WHERE opened > NOW() - INTERVAL 1 HOUR;
