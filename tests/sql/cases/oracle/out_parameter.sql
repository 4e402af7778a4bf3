-- dialect: oracle
-- about: a nested procedure hands a value back through an OUT parameter
-- expect: wh.bin.units -> wh.report.total
CREATE TABLE wh.bin (units NUMBER, aisle NUMBER);
CREATE TABLE wh.report (total NUMBER);

CREATE OR REPLACE PROCEDURE wh.make_report AUTHID CURRENT_USER IS
  n NUMBER;
  PROCEDURE add_up (p_aisle IN NUMBER, p_total OUT NOCOPY NUMBER) IS
  BEGIN
    SELECT SUM(units) INTO p_total FROM wh.bin WHERE aisle = p_aisle;
  END add_up;
BEGIN
  add_up(4, n);
  INSERT INTO wh.report VALUES (n);
END;
/
