-- dialect: duckdb
-- about: COPY writes a table to a file
-- expect-object: dw.score -> out/scores.parquet
-- allow: dw.score.* -> out/scores.parquet.*
CREATE TABLE dw.score (player TEXT, points INT);

COPY dw.score TO 'out/scores.parquet' (FORMAT parquet, COMPRESSION zstd);
