-- dialect: mysql
-- about: LOAD DATA reads a file
-- expect-object: /var/feeds/rates.csv -> stg.rate
-- allow: /var/feeds/rates.csv.* -> stg.rate.*
CREATE TABLE stg.rate (code CHAR(3), value DECIMAL(12, 6));

LOAD DATA LOCAL INFILE '/var/feeds/rates.csv' INTO TABLE stg.rate
FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' LINES TERMINATED BY '\n' IGNORE 1 LINES
(code, @raw) SET value = @raw / 100;
