-- dialect: tsql
-- about: values read from XML nodes come from the XML column
-- expect: edi.document.content -> edi.line.sku
-- expect: edi.document.doc_id -> edi.line.doc_id
CREATE TABLE edi.document (doc_id INT, content XML, envelope XML);
GO
CREATE VIEW edi.line AS
SELECT d.doc_id, n.item.value('@sku', 'varchar(20)') AS sku
FROM edi.document d CROSS APPLY d.content.nodes('/order/line') AS n (item);
