-- dialect: databricks
-- about: with no DDL, a MERGE's qualified values are attributed
-- expect: bronze.fee.code -> silver.fee.id
-- expect: bronze.fee.cents -> silver.fee.amount
MERGE INTO silver.fee t USING bronze.fee s ON t.id = s.code
WHEN MATCHED THEN UPDATE SET amount = s.cents / 100
WHEN NOT MATCHED THEN INSERT (id, amount) VALUES (s.code, s.cents / 100);
