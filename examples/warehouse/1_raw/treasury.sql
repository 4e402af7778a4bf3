CREATE TABLE raw.exchange_rates (
    valid_from    date NOT NULL,
    currency      char(3) NOT NULL,
    units_per_eur numeric(12, 6) NOT NULL,
    PRIMARY KEY (valid_from, currency)
);
COMMENT ON TABLE raw.exchange_rates IS 'Booking rates, fixed by treasury';

COPY raw.exchange_rates (valid_from, currency, units_per_eur)
FROM 'feeds/exchange_rates.csv' WITH (FORMAT csv, HEADER true);
