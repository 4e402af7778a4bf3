-- dialect: spark
-- about: with no DDL, a lateral view's column is not taken for the table's
-- expect: src.post.id -> agg.post_tag.id
-- expect: src.post.tags -> agg.post_tag.tag
CREATE TABLE agg.post_tag USING parquet AS SELECT id, tag FROM src.post LATERAL VIEW OUTER explode(tags) t AS tag;
