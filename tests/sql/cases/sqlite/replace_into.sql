-- dialect: sqlite
-- about: REPLACE with a column list, under a WITH
-- expect: play.track -> chart.song
-- expect: play.secs -> chart.total
CREATE TABLE play (track TEXT, secs INTEGER);
CREATE TABLE chart (total INTEGER, song TEXT UNIQUE) STRICT;

WITH sums AS (SELECT track, sum(secs) AS s FROM play GROUP BY track)
REPLACE INTO chart (song, total) SELECT * FROM sums;
