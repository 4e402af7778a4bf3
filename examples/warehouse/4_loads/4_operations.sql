TRUNCATE core.fct_shipments, core.fct_stock;

INSERT INTO core.fct_shipments
SELECT s.tracking_no, s.order_id, s.carrier, s.shipped_on,
       s.delivered_on - o.ordered_on,
       s.delivered_on > s.promised_on
FROM staging.stg_shipments AS s
JOIN core.fct_orders AS o USING (order_id);

INSERT INTO core.fct_stock (sku, site_code, units_on_hand, last_movement_on)
SELECT sku, site_code, sum(unit_change), max(moved_on)
FROM staging.stg_stock_movements
GROUP BY sku, site_code;
