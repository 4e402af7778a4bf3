-- dialect: tsql
-- about: OUTPUT reads the updated table's rows before and after
-- expect: dbo.seat.seat_no -> audit.seat.seat_no
-- expect: dbo.seat.state -> audit.seat.old_state
-- expect: dbo.seat.state -> audit.seat.new_state
CREATE TABLE dbo.seat (seat_no INT, state CHAR(1), held_until DATETIME2);
CREATE TABLE audit.seat (seat_no INT, old_state CHAR(1), new_state CHAR(1));

UPDATE dbo.seat SET state = 'F'
OUTPUT inserted.seat_no, deleted.state, inserted.state INTO audit.seat
WHERE held_until < SYSDATETIME();
