-- dialect: bigquery
-- about: a table function is looked through
-- expect: raw.birth.given -> dw.popular.name
-- expect: raw.birth.n -> dw.popular.total
CREATE TABLE raw.birth (given STRING, n INT64, born INT64);

CREATE TABLE FUNCTION dw.names_in(y INT64) AS SELECT given AS name, SUM(n) AS total FROM raw.birth WHERE born = y GROUP BY 1;
CREATE VIEW dw.popular AS SELECT * FROM dw.names_in(2020);
