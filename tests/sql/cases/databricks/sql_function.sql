-- dialect: databricks
-- about: a SQL function passes on only the argument that it returns
-- expect: silver.person.email -> gold.person.email
CREATE TABLE silver.person (email STRING, consent BOOLEAN);

CREATE FUNCTION gold.masked(ok BOOLEAN, v STRING) RETURNS STRING RETURN CASE WHEN ok THEN v ELSE '***' END;
CREATE VIEW gold.person AS SELECT gold.masked(consent, email) AS email FROM silver.person;
