-- dialect: mysql
-- about: an OUT parameter lands in a user variable
-- expect: wh.bin.units -> wh.report.total
CREATE TABLE wh.bin (units INT, aisle INT);
CREATE TABLE wh.report (total INT);

CREATE PROCEDURE wh.add_up(IN p_aisle INT, OUT p_total INT)
SELECT SUM(units) INTO p_total FROM wh.bin WHERE aisle = p_aisle;

CALL wh.add_up(4, @n);
INSERT INTO wh.report VALUES (@n);
