-- Pulled from the payment provider, the carriers and the advertising platforms.

CREATE TABLE raw.payments (
    id          text PRIMARY KEY,
    order_ref   bigint NOT NULL,
    payload     jsonb NOT NULL,
    received_at timestamptz NOT NULL
);
COMMENT ON COLUMN raw.payments.payload IS 'The provider''s webhook body';

CREATE TABLE raw.refunds (
    id            text PRIMARY KEY,
    order_item_id bigint NOT NULL,
    amount_cents  integer NOT NULL,
    reason        text,
    refunded_at   timestamptz NOT NULL
);

CREATE TABLE raw.shipments (
    tracking_no  text PRIMARY KEY,
    order_ref    bigint NOT NULL,
    carrier      text NOT NULL,
    promised_on  date,
    shipped_at   timestamptz,
    delivered_at timestamptz
);

CREATE TABLE raw.search_ads (
    report_date   date NOT NULL,
    campaign_name text NOT NULL,
    clicks        integer,
    cost_micros   bigint
);

CREATE TABLE raw.social_ads (
    campaign    text NOT NULL,
    date_start  date NOT NULL,
    spend       numeric(12, 2),
    link_clicks integer
);
