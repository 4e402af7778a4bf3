-- dialect: mysql
-- about: a temporary table, a CASE statement and an exit handler
-- expect: stg.pay.gross -> fin.pay.amount
-- expect: stg.pay.net -> fin.pay.amount
-- expect: stg.pay.ref -> fin.reject.ref
CREATE TABLE stg.pay (ref INT, gross INT, net INT);
CREATE TABLE fin.pay (amount INT);
CREATE TABLE fin.reject (ref INT);

DELIMITER //
CREATE PROCEDURE fin.load_pay(IN basis CHAR(1))
BEGIN
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    ROLLBACK;
    INSERT INTO fin.reject SELECT ref FROM stg.pay;
  END;
  CREATE TEMPORARY TABLE fin.picked (v INT);
  CASE basis
    WHEN 'G' THEN INSERT INTO fin.picked SELECT gross FROM stg.pay;
    ELSE INSERT INTO fin.picked SELECT IF(ref > 0, net, 0) FROM stg.pay;
  END CASE;
  INSERT INTO fin.pay SELECT v FROM fin.picked;
  DROP TEMPORARY TABLE fin.picked;
END //
DELIMITER ;
