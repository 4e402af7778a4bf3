-- dialect: mysql
-- about: JSON_TABLE's columns come from its document
-- expect: api.hook.body -> api.item.sku
-- expect: api.hook.meta -> api.item.origin
CREATE TABLE api.hook (body JSON, meta JSON);

CREATE VIEW api.item AS
SELECT j.sku, JSON_UNQUOTE(JSON_EXTRACT(h.meta, '$.origin')) AS origin
FROM api.hook h, JSON_TABLE(h.body, '$.items[*]' COLUMNS (sku VARCHAR(20) PATH '$.sku')) AS j;
