-- dialect: duckdb
-- about: EXCLUDED leads back to the select list
-- expect: raw.score.who -> dw.score.player
-- expect: raw.score.points -> dw.score.latest
-- expect: raw.score.points -> dw.score.best
-- allow: dw.score.best -> dw.score.best
CREATE TABLE raw.score (points INT, who TEXT);
CREATE TABLE dw.score (player TEXT PRIMARY KEY, latest INT, best INT);

INSERT INTO dw.score (player, latest) SELECT who, points FROM raw.score
ON CONFLICT DO UPDATE SET best = greatest(best, EXCLUDED.latest);
