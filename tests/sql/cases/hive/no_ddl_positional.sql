-- dialect: hive
-- about: with no DDL for the target, positions cannot be named and the relation stays at object level
-- expect-object: ods.order_log -> dw.orders
INSERT OVERWRITE TABLE dw.orders PARTITION (dt = '2024-03-01') SELECT id, amount * 100 FROM ods.order_log;
