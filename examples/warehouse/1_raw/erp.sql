-- The ERP's nightly extract, with its own column names.

CREATE TABLE raw.suppliers (
    vendor_no   integer PRIMARY KEY,
    vendor_name text NOT NULL,
    lead_days   integer
);

CREATE TABLE raw.categories (
    group_no        integer PRIMARY KEY,
    description     text NOT NULL,
    parent_group_no integer REFERENCES raw.categories (group_no)
);

CREATE TABLE raw.products (
    item_no       text PRIMARY KEY,
    description   text NOT NULL,
    group_no      integer REFERENCES raw.categories (group_no),
    vendor_no     integer REFERENCES raw.suppliers (vendor_no),
    list_price    numeric(10, 2) NOT NULL,
    standard_cost numeric(10, 2) NOT NULL,
    blocked       char(1) NOT NULL DEFAULT 'N'
);
COMMENT ON COLUMN raw.products.standard_cost IS 'Landed cost in euros, revised each quarter';

CREATE TABLE raw.stock_movements (
    entry_no     bigint PRIMARY KEY,
    item_no      text NOT NULL REFERENCES raw.products (item_no),
    site_code    text NOT NULL,
    direction    text NOT NULL CHECK (direction IN ('IN', 'OUT')),
    units        integer NOT NULL,
    posting_date date NOT NULL
);
