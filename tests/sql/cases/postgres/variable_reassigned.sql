-- dialect: postgres
-- about: a variable that is overwritten carries only its latest value
-- expect: src.limits.low -> dw.floor.value
-- expect: src.limits.high -> dw.ceiling.value
CREATE TABLE src.limits (low int, high int);
CREATE TABLE dw.floor (value int);
CREATE TABLE dw.ceiling (value int);

CREATE PROCEDURE dw.copy_limits() LANGUAGE plpgsql AS $$
DECLARE v int;
BEGIN
    SELECT low INTO v FROM src.limits;
    INSERT INTO dw.floor VALUES (v);
    SELECT high FROM src.limits INTO v;
    INSERT INTO dw.ceiling VALUES (v);
END $$;
