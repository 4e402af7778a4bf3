-- dialect: bigquery
-- about: INSERT with no INTO, between backquoted names that hold a project with a dash
-- expect: acme-prod.raw.order_feed.ref -> acme-prod.dw.orders.order_id
-- expect: acme-prod.raw.order_feed.gross -> acme-prod.dw.orders.total
CREATE TABLE `acme-prod.raw.order_feed` (gross NUMERIC, ref INT64, total NUMERIC);
CREATE TABLE `acme-prod`.dw.orders (order_id INT64, total NUMERIC);

INSERT `acme-prod.dw.orders` (total, order_id) SELECT gross, ref FROM acme-prod.raw.order_feed;
