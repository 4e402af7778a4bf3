-- dialect: spark
-- about: INSERT OVERWRITE DIRECTORY writes files
-- expect-object: agg.score -> /data/exports/scores
-- allow: agg.score.points -> /data/exports/scores.*
CREATE TABLE agg.score (points INT, season INT) USING parquet;

INSERT OVERWRITE DIRECTORY '/data/exports/scores' USING csv OPTIONS (header 'true') SELECT points FROM agg.score WHERE season = 9;
