-- dialect: databricks
-- about: APPLY CHANGES copies only the columns that it chooses
-- expect: cdc.users.id -> silver.users.id
-- expect: cdc.users.name -> silver.users.name
CREATE TABLE cdc.users (id INT, name STRING, operation STRING, seq INT);
CREATE OR REFRESH STREAMING TABLE silver.users;
APPLY CHANGES INTO silver.users FROM STREAM(cdc.users) KEYS (id)
APPLY AS DELETE WHEN operation = 'DELETE' SEQUENCE BY seq COLUMNS * EXCEPT (operation, seq) STORED AS SCD TYPE 1;
