CREATE TABLE core.fct_orders (
    order_id        bigint PRIMARY KEY,
    customer_id     bigint NOT NULL REFERENCES core.dim_customer (customer_id),
    ordered_on      date NOT NULL REFERENCES core.dim_date (calendar_date),
    status          text NOT NULL,
    campaign        text,
    payment_method  text,
    eur_per_unit    numeric NOT NULL,
    shipping_eur    numeric(12, 2) NOT NULL,
    payment_fee_eur numeric(12, 2) NOT NULL
);
COMMENT ON TABLE core.fct_orders IS 'One row for each real order';

CREATE TABLE core.fct_order_lines (
    order_line_id bigint PRIMARY KEY,
    order_id      bigint NOT NULL REFERENCES core.fct_orders (order_id),
    sku           text NOT NULL REFERENCES core.dim_product (sku),
    quantity      integer NOT NULL,
    gross_eur     numeric(12, 2) NOT NULL,
    discount_eur  numeric(12, 2) NOT NULL,
    refund_eur    numeric(12, 2) NOT NULL DEFAULT 0,
    cost_eur      numeric(12, 2) NOT NULL,
    net_eur       numeric(12, 2) GENERATED ALWAYS AS (gross_eur - discount_eur - refund_eur) STORED
);
COMMENT ON COLUMN core.fct_order_lines.net_eur IS 'After discounts and refunds, before tax and shipping';

CREATE TABLE core.fct_shipments (
    tracking_no     text PRIMARY KEY,
    order_id        bigint NOT NULL REFERENCES core.fct_orders (order_id),
    carrier         text NOT NULL,
    shipped_on      date,
    days_to_deliver integer,
    was_late        boolean
);

CREATE TABLE core.fct_stock (
    sku              text NOT NULL REFERENCES core.dim_product (sku),
    site_code        text NOT NULL,
    units_on_hand    integer NOT NULL,
    last_movement_on date NOT NULL,
    PRIMARY KEY (sku, site_code)
);

CREATE TABLE core.customer_value (
    customer_id      bigint PRIMARY KEY REFERENCES core.dim_customer (customer_id),
    order_count      integer NOT NULL,
    last_order_on    date NOT NULL,
    lifetime_net_eur numeric(14, 2) NOT NULL,
    segment          text NOT NULL
);
COMMENT ON TABLE core.customer_value IS 'Rebuilt by core.refresh_customer_value';
