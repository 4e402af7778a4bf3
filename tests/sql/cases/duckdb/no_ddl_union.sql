-- dialect: duckdb
-- about: with no DDL, each arm of a union has one source
-- expect: raw.web.mail -> dw.contact.email
-- expect: raw.shop.address -> dw.contact.email
CREATE VIEW dw.contact AS SELECT lower(mail) AS email FROM raw.web WHERE ok UNION SELECT address FROM raw.shop;
