-- dialect: tsql
-- about: BULK INSERT reads a file
-- expect-object: /var/feeds/rates.csv -> stg.rate
-- allow: /var/feeds/rates.csv.* -> stg.rate.*
CREATE TABLE stg.rate (code CHAR(3), value DECIMAL(12, 6));

BULK INSERT stg.rate FROM '/var/feeds/rates.csv' WITH (FORMAT = 'CSV', FIRSTROW = 2, TABLOCK);
