-- dialect: snowflake
-- about: a cursor FOR loop in a body with no quotes around it
-- expect: ops.machine.serial -> ops.service.machine
CREATE TABLE ops.machine (serial STRING, hours INT);
CREATE TABLE ops.service (machine STRING);

CREATE PROCEDURE ops.plan_service() RETURNS INT LANGUAGE SQL AS
DECLARE
  machines CURSOR FOR SELECT serial, hours FROM ops.machine;
  s STRING;
BEGIN
  FOR m IN machines DO
    IF (m.hours > 500) THEN
      s := m.serial;
      INSERT INTO ops.service VALUES (:s);
    END IF;
  END FOR;
  RETURN 0;
END;
