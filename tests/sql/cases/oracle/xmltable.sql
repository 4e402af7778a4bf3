-- dialect: oracle
-- about: XMLTABLE's columns come from the value passed to it
-- expect: edi.doc.content -> edi.line.sku
CREATE TABLE edi.doc (content XMLTYPE, envelope XMLTYPE);

CREATE VIEW edi.line AS
SELECT x.sku FROM edi.doc d, XMLTABLE('/order/line' PASSING d.content COLUMNS sku VARCHAR2(20) PATH '@sku') x;
