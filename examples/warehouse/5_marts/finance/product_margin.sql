CREATE VIEW marts.product_margin AS
SELECT p.sku, p.product_name, p.department,
       sum(l.quantity) AS units_sold,
       sum(l.net_eur - l.cost_eur) AS margin_eur,
       sum(l.refund_eur) / nullif(sum(l.gross_eur), 0) AS refund_rate,
       rank() OVER (PARTITION BY p.department ORDER BY sum(l.net_eur - l.cost_eur) DESC) AS department_rank
FROM core.fct_order_lines AS l
JOIN core.fct_orders AS o ON o.order_id = l.order_id
JOIN core.dim_product AS p ON p.sku = l.sku
WHERE o.status <> 'cancelled'
GROUP BY p.sku, p.product_name, p.department;

CREATE VIEW marts.price_history AS
SELECT c.sku, p.product_name, c.changed_at, c.new_price, c.new_price / c.old_price - 1 AS price_change
FROM audit.price_changes AS c
JOIN core.dim_product AS p USING (sku);
