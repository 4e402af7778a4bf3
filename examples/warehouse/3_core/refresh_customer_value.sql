CREATE PROCEDURE core.refresh_customer_value(lapsed_after_days integer DEFAULT 365)
LANGUAGE plpgsql AS $$
DECLARE
    top_threshold numeric;
BEGIN
    CREATE TEMPORARY TABLE customer_totals AS
    SELECT o.customer_id,
           count(DISTINCT o.order_id) AS orders,
           max(o.ordered_on) AS last_order_on,
           sum(l.net_eur) AS net_eur
    FROM core.fct_orders AS o
    JOIN core.fct_order_lines AS l ON l.order_id = o.order_id
    WHERE o.status <> 'cancelled'
    GROUP BY o.customer_id;

    SELECT avg(net_eur) * 3 INTO top_threshold FROM customer_totals;

    DELETE FROM core.customer_value;
    INSERT INTO core.customer_value (customer_id, order_count, last_order_on, lifetime_net_eur, segment)
    SELECT customer_id, orders, last_order_on, net_eur,
           CASE
               WHEN last_order_on < current_date - lapsed_after_days THEN 'lapsed'
               WHEN net_eur >= top_threshold THEN 'top'
               WHEN orders > 1 THEN 'returning'
               ELSE 'new'
           END
    FROM customer_totals;

    DROP TABLE customer_totals;
END;
$$;
