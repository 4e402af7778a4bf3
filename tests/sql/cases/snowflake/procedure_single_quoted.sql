-- dialect: snowflake
-- about: GET_DDL prints a body in single quotes; its branches and handler may all run
-- expect: raw.stock.counted -> core.stock.units
-- expect: raw.stock.booked -> core.stock.units
-- expect: raw.stock.estimate -> core.stock.units
CREATE TABLE raw.stock (counted INT, booked INT, estimate INT, state STRING);
CREATE TABLE core.stock (units INT);

CREATE OR REPLACE PROCEDURE CORE.LOAD_STOCK("MODE" VARCHAR) RETURNS VARCHAR LANGUAGE SQL EXECUTE AS OWNER AS '
BEGIN
  IF (mode = ''count'') THEN
    INSERT INTO core.stock SELECT counted FROM raw.stock WHERE state = ''ok'';
  ELSEIF (mode = ''book'') THEN
    INSERT INTO core.stock SELECT booked FROM raw.stock;
  END IF;
EXCEPTION
  WHEN OTHER THEN INSERT INTO core.stock SELECT estimate FROM raw.stock;
END';
