CREATE VIEW marts.company_scorecard AS
SELECT p.month,
       p.net_revenue,
       p.gross_profit / nullif(p.net_revenue, 0) AS gross_margin,
       (SELECT sum(r.active_customers) FROM marts.cohort_retention AS r WHERE r.active_month = p.month)
           AS active_customers,
       (SELECT sum(c.on_time_rate * c.parcels) / sum(c.parcels)
        FROM marts.carrier_performance AS c
        WHERE c.month = p.month) AS on_time_rate
FROM marts.monthly_profit AS p;

COMMENT ON VIEW marts.company_scorecard IS 'The monthly figures that go to the board';
