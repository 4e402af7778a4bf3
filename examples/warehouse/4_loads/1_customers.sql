INSERT INTO core.dim_customer
    (customer_id, email_hash, full_name, country_code, accepts_marketing, referrer_id, signed_up_on)
SELECT customer_id, email_hash, full_name, country_code, accepts_marketing, referrer_id, signed_up_on
FROM staging.stg_customers
ON CONFLICT (customer_id) DO UPDATE
SET email_hash = excluded.email_hash,
    full_name = excluded.full_name,
    country_code = excluded.country_code,
    accepts_marketing = excluded.accepts_marketing;
