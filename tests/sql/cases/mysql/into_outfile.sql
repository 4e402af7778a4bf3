-- dialect: mysql
-- about: SELECT INTO OUTFILE writes a file
-- expect-object: shop.buyer -> /var/exports/buyers.csv
-- allow: shop.buyer.mail -> /var/exports/buyers.csv.*
CREATE TABLE shop.buyer (mail VARCHAR(80), active BOOL);

SELECT mail INTO OUTFILE '/var/exports/buyers.csv' FIELDS TERMINATED BY ',' FROM shop.buyer WHERE active;
