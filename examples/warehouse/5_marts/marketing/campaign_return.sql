CREATE VIEW marts.campaign_return AS
WITH spend AS (
    SELECT campaign, sum(spend_eur) AS spend_eur, sum(clicks) AS clicks
    FROM staging.stg_ad_spend
    GROUP BY campaign
),
sales AS (
    SELECT o.campaign, sum(l.net_eur) AS net_eur
    FROM core.fct_orders AS o
    JOIN core.fct_order_lines AS l USING (order_id)
    WHERE o.campaign IS NOT NULL AND o.status <> 'cancelled'
    GROUP BY o.campaign
)
SELECT campaign, spend.spend_eur, spend.clicks, sales.net_eur AS revenue_eur,
       sales.net_eur / nullif(spend.spend_eur, 0) AS return_on_spend
FROM spend
FULL JOIN sales USING (campaign);

CREATE VIEW marts.checkout_funnel AS
SELECT started_on, device,
       count(*) AS sessions,
       count(*) FILTER (WHERE added_to_cart) AS carts,
       avg(purchased::int) AS conversion_rate
FROM staging.stg_sessions
GROUP BY started_on, device;
