INSERT INTO core.fct_orders
    (order_id, customer_id, ordered_on, status, campaign, payment_method,
     eur_per_unit, shipping_eur, payment_fee_eur)
SELECT o.order_id, o.customer_id, o.ordered_on, o.status, o.campaign, p.method,
       fx.eur_per_unit,
       o.shipping_amount * fx.eur_per_unit,
       coalesce(p.fee_eur, 0)
FROM staging.stg_orders AS o
JOIN core.dim_customer AS c ON c.customer_id = o.customer_id
JOIN staging.stg_exchange_rates AS fx
  ON fx.currency = o.currency AND o.ordered_on >= fx.valid_from AND o.ordered_on < fx.valid_until
LEFT JOIN staging.stg_payments AS p ON p.order_id = o.order_id AND p.state = 'captured'
ON CONFLICT (order_id) DO UPDATE SET status = excluded.status;

INSERT INTO core.fct_order_lines (order_line_id, order_id, sku, quantity, gross_eur, discount_eur, cost_eur)
SELECT i.order_line_id, i.order_id, i.sku, i.quantity,
       i.quantity * i.unit_price * o.eur_per_unit,
       i.discount * o.eur_per_unit,
       i.quantity * p.unit_cost
FROM staging.stg_order_items AS i
JOIN core.fct_orders AS o ON o.order_id = i.order_id
JOIN core.dim_product AS p ON p.sku = i.sku
ON CONFLICT (order_line_id) DO NOTHING;

-- Refunds arrive weeks after the order, and are booked at the order's rate.
UPDATE core.fct_order_lines AS l
SET refund_eur = r.amount * o.eur_per_unit
FROM (SELECT order_line_id, sum(amount) AS amount FROM staging.stg_refunds GROUP BY order_line_id) AS r,
     core.fct_orders AS o
WHERE r.order_line_id = l.order_line_id AND o.order_id = l.order_id;
