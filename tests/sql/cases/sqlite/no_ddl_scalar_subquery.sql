-- dialect: sqlite
-- about: with no DDL, a scalar subquery gives its selected value and not its filter
-- expect: album.title -> album_length.title
-- expect: track.secs -> album_length.total
CREATE VIEW album_length AS
SELECT title, (SELECT sum(t.secs) FROM track t WHERE t.album_id = a.id) AS total FROM album a;
