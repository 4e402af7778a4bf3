CREATE VIEW staging.stg_ad_spend AS
SELECT report_date AS spent_on, 'search' AS channel, lower(campaign_name) AS campaign,
       clicks, cost_micros / 1e6 AS spend_eur
FROM raw.search_ads
UNION ALL
SELECT date_start, 'social', lower(campaign), link_clicks, spend
FROM raw.social_ads;

CREATE VIEW staging.stg_sessions AS
SELECT session_id,
       min(occurred_at)::date AS started_on,
       min(properties ->> 'device') AS device,
       bool_or(event_name = 'add_to_cart') AS added_to_cart,
       bool_or(event_name = 'purchase') AS purchased
FROM raw.web_events
GROUP BY session_id;
