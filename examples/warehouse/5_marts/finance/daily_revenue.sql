CREATE MATERIALIZED VIEW marts.daily_revenue AS
WITH order_totals AS (
    SELECT order_id, sum(gross_eur) AS gross_eur, sum(net_eur) AS net_eur, sum(cost_eur) AS cost_eur
    FROM core.fct_order_lines
    GROUP BY order_id
)
SELECT o.ordered_on,
       c.country_code,
       count(o.order_id) AS orders,
       sum(t.gross_eur) AS gross_revenue,
       sum(t.net_eur + o.shipping_eur) AS net_revenue,
       sum(t.cost_eur + o.payment_fee_eur) AS direct_costs
FROM core.fct_orders AS o
JOIN order_totals AS t USING (order_id)
JOIN core.dim_customer AS c USING (customer_id)
WHERE o.status <> 'cancelled'
GROUP BY o.ordered_on, c.country_code;

COMMENT ON MATERIALIZED VIEW marts.daily_revenue IS 'Revenue in euros, by order date and country';
COMMENT ON COLUMN marts.daily_revenue.net_revenue IS 'After discounts and refunds, with shipping';
