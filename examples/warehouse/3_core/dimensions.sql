CREATE TABLE core.dim_date AS
SELECT d::date AS calendar_date,
       date_trunc('month', d)::date AS month,
       extract(year FROM d + interval '9 months')::int AS fiscal_year
FROM generate_series(timestamp '2020-01-01', timestamp '2035-12-31', interval '1 day') AS d;
ALTER TABLE core.dim_date ADD PRIMARY KEY (calendar_date);
COMMENT ON COLUMN core.dim_date.fiscal_year IS 'Ends on 31 March';

CREATE TABLE core.dim_customer (
    customer_id       bigint PRIMARY KEY,
    email_hash        text NOT NULL,
    full_name         text,
    country_code      text,
    accepts_marketing boolean NOT NULL,
    referrer_id       bigint,
    signed_up_on      date NOT NULL
);
COMMENT ON TABLE core.dim_customer IS 'One row for each customer, as they are now';

CREATE TABLE core.dim_product (
    sku          text PRIMARY KEY,
    product_name text NOT NULL,
    category     text,
    department   text,
    supplier     text,
    lead_days    integer,
    list_price   numeric(10, 2) NOT NULL,
    unit_cost    numeric(10, 2) NOT NULL,
    is_on_sale   boolean NOT NULL
);
COMMENT ON TABLE core.dim_product IS 'One row for each SKU; earlier prices are in audit.price_changes';
