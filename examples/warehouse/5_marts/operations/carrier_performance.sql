CREATE VIEW marts.carrier_performance AS
SELECT carrier,
       date_trunc('month', shipped_on)::date AS month,
       count(tracking_no) AS parcels,
       avg(days_to_deliver) AS average_days,
       1 - avg(was_late::int) AS on_time_rate
FROM core.fct_shipments
GROUP BY 1, 2;
