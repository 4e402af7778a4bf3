-- dialect: databricks
-- about: a lambda's parameter hides a column of the same name
-- expect: silver.cart.prices -> gold.cart.gross
-- expect: silver.cart.vat -> gold.cart.gross
CREATE TABLE silver.cart (prices ARRAY<DOUBLE>, vat DOUBLE, x DOUBLE);

CREATE TABLE gold.cart AS SELECT transform(prices, x -> x * vat) AS gross FROM silver.cart;
