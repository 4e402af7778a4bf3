-- dialect: hive
-- about: MERGE with a positional insert arm
-- expect: ods.client.ref -> dw.client.id
-- expect: ods.client.title -> dw.client.name
CREATE TABLE ods.client (title STRING, ref INT, gone BOOLEAN);
CREATE TABLE dw.client (id INT, name STRING) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS ORC
TBLPROPERTIES ('transactional' = 'true');

MERGE INTO dw.client AS t USING ods.client AS s ON t.id = s.ref
WHEN MATCHED AND s.gone THEN DELETE
WHEN MATCHED THEN UPDATE SET name = s.title
WHEN NOT MATCHED THEN INSERT VALUES (s.ref, s.title);
