CREATE VIEW staging.stg_orders AS
SELECT id AS order_id,
       customer_id,
       lower(status) AS status,
       currency,
       shipping_cents / 100.0 AS shipping_amount,
       nullif(lower(utm_campaign), '') AS campaign,
       (placed_at AT TIME ZONE 'UTC')::date AS ordered_on
FROM raw.orders
WHERE NOT is_test;

CREATE VIEW staging.stg_order_items AS
SELECT id AS order_line_id,
       order_id,
       upper(sku) AS sku,
       quantity,
       unit_price_cents / 100.0 AS unit_price,
       coalesce(discount_cents, 0) / 100.0 AS discount
FROM raw.order_items;
