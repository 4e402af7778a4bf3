-- dialect: clickhouse
-- about: with no DDL, a query parameter and a lambda's parameter are not columns
-- expect: raw.cart.prices -> dw.cart.gross
CREATE VIEW dw.cart AS SELECT arrayMap(p -> p * {vat:Float64}, prices) AS gross FROM raw.cart;
