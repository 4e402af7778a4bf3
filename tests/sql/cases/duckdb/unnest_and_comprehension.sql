-- dialect: duckdb
-- about: unnest in the select list, and a list comprehension whose variable hides a column
-- expect: raw.post.tags -> dw.post.tag
-- expect: raw.post.scores -> dw.post.doubled
CREATE TABLE raw.post (tags TEXT[], scores INT[], s INT);

CREATE VIEW dw.post AS SELECT unnest(tags) AS tag, [s * 2 FOR s IN scores] AS doubled FROM raw.post;
