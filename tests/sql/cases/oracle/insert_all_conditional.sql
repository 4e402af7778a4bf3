-- dialect: oracle
-- about: a conditional multi-table insert; its conditions carry no values
-- expect: stg.sale.ref -> dw.big_sale.id
-- expect: stg.sale.amount -> dw.big_sale.value
-- expect: stg.sale.ref -> dw.export_sale.id
-- expect: stg.sale.country -> dw.export_sale.land
CREATE TABLE stg.sale (ref NUMBER, amount NUMBER, country VARCHAR2(2 CHAR));
CREATE TABLE dw.big_sale (value NUMBER, id NUMBER);
CREATE TABLE dw.export_sale (id NUMBER, land VARCHAR2(2));

INSERT /*+ APPEND */ ALL
  WHEN amount > 1000 THEN INTO dw.big_sale VALUES (amount, ref)
  WHEN country <> 'DE' THEN INTO dw.export_sale (land, id) VALUES (country, ref)
SELECT ref, amount, country FROM stg.sale;
