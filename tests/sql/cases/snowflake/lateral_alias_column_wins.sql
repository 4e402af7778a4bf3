-- dialect: snowflake
-- about: an earlier alias is used only where no column has that name
-- expect: pos.line.list_price -> mart.line.price
-- expect: pos.line.price -> mart.line.total
-- expect: pos.line.qty -> mart.line.total
-- expect: pos.line.price -> mart.line.doubled
-- expect: pos.line.qty -> mart.line.doubled
CREATE TABLE pos.line (list_price NUMBER, price NUMBER, qty INT);

CREATE VIEW mart.line AS SELECT list_price AS price, price * qty AS total, total * 2 AS doubled FROM pos.line;
