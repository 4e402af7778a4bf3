-- dialect: trino
-- about: lambda parameters are not columns
-- expect: raw.cart.prices -> dw.cart.total
-- expect: raw.cart.postage -> dw.cart.total
CREATE TABLE raw.cart (prices ARRAY(DOUBLE), postage DOUBLE, s DOUBLE, x DOUBLE);

CREATE VIEW dw.cart SECURITY INVOKER AS SELECT reduce(prices, postage, (s, x) -> s + x, s -> s) AS total FROM raw.cart;
