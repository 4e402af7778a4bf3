CREATE VIEW staging.stg_customers AS
SELECT id AS customer_id,
       md5(lower(trim(email))) AS email_hash,
       concat_ws(' ', first_name, last_name) AS full_name,
       upper(country) AS country_code,
       coalesce(marketing_opt_in, false) AS accepts_marketing,
       referred_by AS referrer_id,
       created_at::date AS signed_up_on
FROM raw.customers
WHERE deleted_at IS NULL;
