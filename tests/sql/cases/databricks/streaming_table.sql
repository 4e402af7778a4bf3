-- dialect: databricks
-- about: a streaming table with an expectation reads a stream of another table
-- expect: bronze.click.uid -> silver.click.user_id
-- expect: bronze.click.url -> silver.click.url
CREATE TABLE bronze.click (uid INT, url STRING, agent STRING);

CREATE OR REFRESH STREAMING TABLE silver.click (CONSTRAINT has_user EXPECT (user_id IS NOT NULL) ON VIOLATION DROP ROW)
AS SELECT uid AS user_id, url FROM STREAM(bronze.click);
