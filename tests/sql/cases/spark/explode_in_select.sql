-- dialect: spark
-- about: a generator in the select list names two outputs
-- expect: src.item.id -> agg.item_attr.id
-- expect: src.item.attrs -> agg.item_attr.k
-- expect: src.item.attrs -> agg.item_attr.v
CREATE TABLE src.item (id INT, attrs MAP<STRING, STRING>, tags ARRAY<STRING>) USING parquet;

CREATE TABLE agg.item_attr USING parquet AS SELECT id, explode(attrs) AS (k, v) FROM src.item;
