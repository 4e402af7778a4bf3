-- dialect: mysql
-- about: a cursor loop with a handler, between DELIMITER lines
-- expect: lib.loan.reader -> lib.notice.addressee
-- expect: lib.loan.fine -> lib.notice.owed
CREATE TABLE lib.loan (fine INT, reader VARCHAR(40), due DATE);
CREATE TABLE lib.notice (addressee VARCHAR(40), owed INT);

DELIMITER $$
CREATE DEFINER = `root`@`localhost` PROCEDURE lib.send_notices()
MODIFIES SQL DATA
BEGIN
  DECLARE done INT DEFAULT FALSE;
  DECLARE v_who VARCHAR(40);
  DECLARE v_sum INT;
  DECLARE late CURSOR FOR SELECT fine, reader FROM lib.loan WHERE due < CURDATE();
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = TRUE;
  OPEN late;
  each_loan: LOOP
    FETCH late INTO v_sum, v_who;
    IF done THEN LEAVE each_loan; END IF;
    INSERT INTO lib.notice VALUES (v_who, v_sum);
  END LOOP each_loan;
  CLOSE late;
END$$
DELIMITER ;
