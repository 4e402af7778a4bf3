-- dialect: databricks
-- about: UPDATE SET * and INSERT * match by name
-- expect: bronze.device.id -> silver.device.id
-- expect: bronze.device.model -> silver.device.model
CREATE TABLE bronze.device (model STRING, op STRING, id INT);
CREATE TABLE silver.device (id INT, model STRING) USING DELTA;

MERGE INTO silver.device t USING bronze.device s ON t.id = s.id
WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *
WHEN NOT MATCHED BY SOURCE THEN DELETE;
