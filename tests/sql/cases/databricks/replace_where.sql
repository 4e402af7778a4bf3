-- dialect: databricks
-- about: INSERT ... REPLACE WHERE fills by position
-- expect: bronze.sale.sold -> silver.sale.day
-- expect: bronze.sale.gross -> silver.sale.amount
CREATE TABLE bronze.sale (gross DOUBLE, sold DATE);
CREATE TABLE silver.sale (day DATE, amount DOUBLE);

INSERT INTO silver.sale REPLACE WHERE day >= '2024-01-01' SELECT sold, gross FROM bronze.sale;
