-- Replicated from the web shop's database every hour.

CREATE TABLE raw.customers (
    id               bigint PRIMARY KEY,
    email            text NOT NULL,
    first_name       text,
    last_name        text,
    country          text,
    marketing_opt_in boolean,
    referred_by      bigint REFERENCES raw.customers (id),
    created_at       timestamptz NOT NULL,
    deleted_at       timestamptz
);
COMMENT ON TABLE raw.customers IS 'Shop accounts, closed ones included';
COMMENT ON COLUMN raw.customers.email IS 'Personal data: only its hash may leave staging';

CREATE TABLE raw.orders (
    id             bigint PRIMARY KEY,
    customer_id    bigint NOT NULL REFERENCES raw.customers (id),
    status         text NOT NULL,
    currency       char(3) NOT NULL,
    shipping_cents integer NOT NULL DEFAULT 0,
    utm_campaign   text,
    is_test        boolean NOT NULL DEFAULT false,
    placed_at      timestamptz NOT NULL
);
COMMENT ON TABLE raw.orders IS 'One row for each checkout';
COMMENT ON COLUMN raw.orders.is_test IS 'Set by the checkout monitor, which orders every ten minutes';

CREATE TABLE raw.order_items (
    id               bigint PRIMARY KEY,
    order_id         bigint NOT NULL REFERENCES raw.orders (id),
    sku              text NOT NULL,
    quantity         integer NOT NULL,
    unit_price_cents integer NOT NULL,
    discount_cents   integer
);
COMMENT ON COLUMN raw.order_items.unit_price_cents IS 'Before tax, in the currency of the order';

CREATE TABLE raw.web_events (
    id          bigint PRIMARY KEY,
    session_id  text NOT NULL,
    event_name  text NOT NULL,
    properties  jsonb,
    occurred_at timestamptz NOT NULL
);
