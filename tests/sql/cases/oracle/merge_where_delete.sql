-- dialect: oracle
-- about: MERGE with Oracle's WHERE and DELETE WHERE clauses
-- expect: stg.part.part_no -> dw.part.id
-- expect: stg.part.cost -> dw.part.price
CREATE TABLE stg.part (part_no NUMBER, cost NUMBER, status VARCHAR2(10));
CREATE TABLE dw.part (id NUMBER, price NUMBER);

MERGE INTO dw.part d USING stg.part s ON (d.id = s.part_no)
WHEN MATCHED THEN UPDATE SET d.price = s.cost WHERE s.cost > 0 DELETE WHERE s.status = 'GONE'
WHEN NOT MATCHED THEN INSERT (d.price, d.id) VALUES (s.cost, s.part_no) WHERE s.status <> 'GONE';
