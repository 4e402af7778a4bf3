-- dialect: sqlite
-- about: what .dump writes, with a generated column
-- expect: box.w -> box.area
-- expect: box.h -> box.area
-- expect: box.area -> big_box.area
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "box" (id INTEGER PRIMARY KEY AUTOINCREMENT, w REAL, h REAL, area REAL AS (w * h) STORED);
INSERT INTO box VALUES(1,2.0,3.0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('box',1);
CREATE VIEW big_box AS SELECT area FROM box WHERE w > 1;
CREATE INDEX box_w ON box (w);
COMMIT;
