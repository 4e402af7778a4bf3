CREATE VIEW marts.reorder_list AS
SELECT p.sku, p.supplier, stock.units_on_hand,
       ceil(demand.units_a_day * p.lead_days) - stock.units_on_hand AS units_to_order
FROM core.dim_product AS p
JOIN (SELECT sku, sum(units_on_hand) AS units_on_hand FROM core.fct_stock GROUP BY sku) AS stock USING (sku)
CROSS JOIN LATERAL (
    SELECT sum(l.quantity) / 28.0 AS units_a_day
    FROM core.fct_order_lines AS l
    JOIN core.fct_orders AS o ON o.order_id = l.order_id
    WHERE l.sku = p.sku AND o.ordered_on > current_date - 28
) AS demand
WHERE p.is_on_sale AND stock.units_on_hand < demand.units_a_day * p.lead_days;
