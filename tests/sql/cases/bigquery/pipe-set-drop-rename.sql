-- dialect: bigquery
-- about: the pipe operators that change a row's columns in place
-- expect: raw.sale.shop -> dw.priced.outlet
-- expect: raw.sale.qty -> dw.priced.price
-- expect: raw.sale.price -> dw.priced.price
-- expect: raw.sale.shop -> dw.priced.void
CREATE TABLE raw.sale (shop STRING, qty INT64, price NUMERIC, void BOOL);

CREATE TABLE dw.priced AS
FROM raw.sale
|> SET price = qty * price, void = shop = '' OR shop IS NULL
|> DROP qty
|> RENAME shop AS outlet;
