-- dialect: postgres
-- about: routines that differ only in their parameters' types are all kept
-- expect: a.x -> log.v
-- expect: b.y -> log.v
CREATE TABLE a (x int); CREATE TABLE b (y int); CREATE TABLE log (v int);
CREATE FUNCTION note(int) RETURNS void LANGUAGE sql AS 'INSERT INTO log SELECT x FROM a WHERE x = $1';
CREATE FUNCTION note(text) RETURNS void LANGUAGE sql AS 'INSERT INTO log SELECT y FROM b WHERE y::text = $1';
