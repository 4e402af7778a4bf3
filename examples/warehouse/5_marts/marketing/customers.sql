CREATE VIEW marts.customer_overview AS
SELECT c.customer_id, c.email_hash, c.country_code, c.accepts_marketing, c.signed_up_on,
       referrer.country_code AS referrer_country,
       coalesce(v.order_count, 0) AS order_count,
       coalesce(v.lifetime_net_eur, 0) AS lifetime_value,
       v.last_order_on,
       v.segment
FROM core.dim_customer AS c
LEFT JOIN core.dim_customer AS referrer ON referrer.customer_id = c.referrer_id
LEFT JOIN core.customer_value AS v ON v.customer_id = c.customer_id;

CREATE TABLE marts.win_back_audience AS
SELECT email_hash, country_code, last_order_on
FROM marts.customer_overview
WHERE segment = 'lapsed' AND accepts_marketing AND lifetime_value > 100;
COMMENT ON TABLE marts.win_back_audience IS 'Uploaded to the advertising platforms';

CREATE VIEW marts.cohort_retention AS
SELECT date_trunc('month', c.signed_up_on)::date AS cohort,
       date_trunc('month', o.ordered_on)::date AS active_month,
       count(DISTINCT o.customer_id) AS active_customers
FROM core.dim_customer AS c
JOIN core.fct_orders AS o USING (customer_id)
GROUP BY 1, 2;
