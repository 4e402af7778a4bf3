-- dialect: redshift
-- about: navigating and unnesting a SUPER column leads back to it
-- expect: raw.buyer.orders -> dw.buyer_order.total
-- expect: raw.buyer.profile -> dw.buyer_order.city
CREATE TABLE raw.buyer (profile SUPER, orders SUPER);

CREATE TABLE dw.buyer_order AS
SELECT b.profile.address.city::VARCHAR AS city, o.total::INT AS total FROM raw.buyer b, b.orders AS o AT n;
