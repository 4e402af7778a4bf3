-- dialect: bigquery
-- about: window keys carry no values, in QUALIFY or in a named window
-- expect: raw.price.sku -> dw.price.sku
-- expect: raw.price.price -> dw.price.previous
CREATE TABLE raw.price (sku STRING, price NUMERIC, day DATE, shop STRING);

CREATE VIEW dw.price AS
SELECT sku, LAG(price) OVER w AS previous FROM raw.price
QUALIFY ROW_NUMBER() OVER w = 2
WINDOW w AS (PARTITION BY sku, shop ORDER BY day);
