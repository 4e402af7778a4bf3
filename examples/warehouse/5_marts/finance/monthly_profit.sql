CREATE VIEW marts.monthly_profit AS
WITH trading AS (
    SELECT d.month, d.fiscal_year, sum(r.net_revenue) AS net_revenue, sum(r.direct_costs) AS direct_costs
    FROM marts.daily_revenue AS r
    JOIN core.dim_date AS d ON d.calendar_date = r.ordered_on
    GROUP BY d.month, d.fiscal_year
),
adjusted AS (
    SELECT t.*,
           coalesce((SELECT sum(a.amount_eur) FROM core.revenue_adjustments AS a WHERE a.month = t.month), 0)
               AS adjustments
    FROM trading AS t
)
SELECT month,
       net_revenue,
       adjustments,
       net_revenue + adjustments - direct_costs AS gross_profit,
       sum(net_revenue) OVER (PARTITION BY fiscal_year ORDER BY month) AS revenue_year_to_date
FROM adjusted;
