CREATE VIEW staging.stg_categories AS
SELECT child.group_no AS category_id,
       child.description AS category,
       coalesce(parent.description, child.description) AS department
FROM raw.categories AS child
LEFT JOIN raw.categories AS parent ON parent.group_no = child.parent_group_no;

CREATE VIEW staging.stg_products AS
SELECT upper(p.item_no) AS sku,
       p.description AS product_name,
       p.group_no AS category_id,
       s.vendor_name AS supplier,
       s.lead_days,
       p.list_price,
       p.standard_cost AS unit_cost,
       p.blocked = 'N' AS is_on_sale
FROM raw.products AS p
LEFT JOIN raw.suppliers AS s USING (vendor_no);

CREATE VIEW staging.stg_stock_movements AS
SELECT upper(item_no) AS sku,
       site_code,
       CASE WHEN direction = 'OUT' THEN -units ELSE units END AS unit_change,
       posting_date AS moved_on
FROM raw.stock_movements;
