-- dialect: redshift
-- about: navigating and unnesting a SUPER column leads back to it
-- expect: src.buyer.orders -> dw.buyer_order.total
-- expect: src.buyer.profile -> dw.buyer_order.city
CREATE TABLE src.buyer (profile SUPER, orders SUPER);

CREATE TABLE dw.buyer_order AS
SELECT b.profile.address.city::VARCHAR AS city, o.total::INT AS total FROM src.buyer b, b.orders AS o AT n;
