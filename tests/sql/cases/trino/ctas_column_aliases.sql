-- dialect: trino
-- about: CTAS with column aliases and properties, across catalogs
-- expect: pg.shop.orders.id -> lake.dw.orders.order_id
-- expect: pg.shop.orders.placed -> lake.dw.orders.day
CREATE TABLE pg.shop.orders (placed TIMESTAMP, id BIGINT);

CREATE TABLE IF NOT EXISTS lake.dw.orders (order_id, day) WITH (format = 'PARQUET', partitioned_by = ARRAY['day'])
AS SELECT id, CAST(placed AS DATE) FROM pg.shop.orders WITH DATA;
