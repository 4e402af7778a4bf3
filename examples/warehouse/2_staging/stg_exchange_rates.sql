CREATE VIEW staging.stg_exchange_rates AS
SELECT currency,
       valid_from,
       lead(valid_from, 1, 'infinity') OVER (PARTITION BY currency ORDER BY valid_from) AS valid_until,
       1 / units_per_eur AS eur_per_unit
FROM raw.exchange_rates;
