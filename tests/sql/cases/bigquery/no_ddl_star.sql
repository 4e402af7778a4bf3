-- dialect: bigquery
-- about: with no DDL, a star keeps the object-level relation and a named column is still attributed
-- expect: raw.account.opened_at -> dw.account.opened_on
-- expect-object: raw.account -> dw.account
CREATE TABLE dw.account AS SELECT * EXCEPT (secret), DATE(opened_at) AS opened_on FROM raw.account;
