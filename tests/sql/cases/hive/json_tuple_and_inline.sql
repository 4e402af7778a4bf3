-- dialect: hive
-- about: two lateral views each lead to their own column
-- expect: ods.event.body -> dw.event.kind
-- expect: ods.event.body -> dw.event.actor
-- expect: ods.event.items -> dw.event.sku
CREATE TABLE ods.event (body STRING, items ARRAY<STRUCT<code:STRING, n:INT>>, headers STRING);

CREATE TABLE dw.event AS
SELECT j.kind, actor, i.sku
FROM ods.event e
LATERAL VIEW json_tuple(e.body, 'type', 'user') j AS kind, actor
LATERAL VIEW OUTER inline(e.items) i AS sku, qty;
