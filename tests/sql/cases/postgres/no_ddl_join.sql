-- dialect: postgres
-- about: with no DDL, qualified columns are attributed and a bare one that either table may hold is not
-- expect: shop.orders.id -> dw.order_names.id
-- expect: shop.buyer.name -> dw.order_names.name
CREATE VIEW dw.order_names AS
SELECT o.id, b.name, note FROM shop.orders o JOIN shop.buyer b ON b.id = o.buyer_id;
