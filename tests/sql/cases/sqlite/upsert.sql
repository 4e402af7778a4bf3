-- dialect: sqlite
-- about: excluded leads back to the select list
-- expect: seen.token -> word.spelling
-- expect: seen.day -> word.first_day
-- expect: seen.day -> word.last_day
CREATE TABLE seen (day TEXT, token TEXT);
CREATE TABLE word (spelling TEXT PRIMARY KEY, first_day TEXT, last_day TEXT);

INSERT INTO word (spelling, first_day) SELECT token, day FROM seen WHERE true
ON CONFLICT (spelling) DO UPDATE SET last_day = excluded.first_day;
