-- dialect: oracle
-- about: BULK COLLECT fills a collection of records that FORALL writes
-- expect: stg.meter.serial -> dw.meter.id
-- expect: stg.meter.reading -> dw.meter.kwh
CREATE TABLE stg.meter (serial NUMBER, reading NUMBER, volts NUMBER);
CREATE TABLE dw.meter (kwh NUMBER, id NUMBER);

DECLARE
  TYPE meter_list IS TABLE OF stg.meter%ROWTYPE INDEX BY PLS_INTEGER;
  batch meter_list;
BEGIN
  SELECT * BULK COLLECT INTO batch FROM stg.meter;
  FORALL i IN 1 .. batch.COUNT SAVE EXCEPTIONS
    INSERT INTO dw.meter (id, kwh) VALUES (batch(i).serial, batch(i).reading);
END;
/
