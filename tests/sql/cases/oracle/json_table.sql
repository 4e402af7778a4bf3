-- dialect: oracle
-- about: JSON_TABLE's columns, nested ones too, come from its document
-- expect: api.message.id -> api.line.id
-- expect: api.message.body -> api.line.buyer
-- expect: api.message.body -> api.line.sku
CREATE TABLE api.message (id NUMBER, body CLOB, headers CLOB);

CREATE VIEW api.line AS
SELECT m.id, j.buyer, j.sku
FROM api.message m,
     JSON_TABLE(m.body, '$' COLUMNS (buyer VARCHAR2(40) PATH '$.buyer',
                NESTED PATH '$.items[*]' COLUMNS (sku VARCHAR2(20) PATH '$.sku'))) j;
