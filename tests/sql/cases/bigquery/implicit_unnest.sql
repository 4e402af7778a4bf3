-- dialect: bigquery
-- about: an array path in FROM is an UNNEST, not a table
-- expect: raw.post.id -> dw.post_tag.id
-- expect: raw.post.tags -> dw.post_tag.tag
CREATE TABLE raw.post (id INT64, tags ARRAY<STRING>, links ARRAY<STRING>);

CREATE VIEW dw.post_tag AS SELECT p.id, tag FROM raw.post p LEFT JOIN p.tags AS tag;
