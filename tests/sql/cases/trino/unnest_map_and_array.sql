-- dialect: trino
-- about: a map takes two UNNEST columns, so the array beside it takes the third
-- expect: raw.item.attrs -> dw.item_part.k
-- expect: raw.item.attrs -> dw.item_part.v
-- expect: raw.item.tags -> dw.item_part.tag
CREATE TABLE raw.item (attrs MAP(VARCHAR, VARCHAR), tags ARRAY(VARCHAR));

CREATE VIEW dw.item_part AS SELECT k, v, tag FROM raw.item CROSS JOIN UNNEST(attrs, tags) WITH ORDINALITY AS u (k, v, tag, n);
