-- dialect: redshift
-- about: the short form of MERGE copies each column
-- expect: stg.seat.id -> dw.seat.id
-- expect: stg.seat.state -> dw.seat.state
CREATE TABLE stg.seat (id INT, state CHAR(1));
CREATE TABLE dw.seat (id INT, state CHAR(1));

MERGE INTO dw.seat USING stg.seat s ON dw.seat.id = s.id REMOVE DUPLICATES;
