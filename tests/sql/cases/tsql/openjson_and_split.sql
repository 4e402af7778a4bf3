-- dialect: tsql
-- about: OPENJSON's WITH columns and STRING_SPLIT's value come from their arguments
-- expect: api.message.body -> api.item.sku
-- expect: api.message.body -> api.item.qty
-- expect: api.message.tags -> api.item.tag
CREATE TABLE api.message (body NVARCHAR(MAX), tags VARCHAR(200), headers NVARCHAR(MAX));
GO
CREATE VIEW api.item AS
SELECT j.sku, qty, t.value AS tag
FROM api.message m
CROSS APPLY OPENJSON(m.body, '$.items') WITH (sku VARCHAR(20) '$.code', qty INT '$.n') AS j
CROSS APPLY STRING_SPLIT(m.tags, ',') AS t;
