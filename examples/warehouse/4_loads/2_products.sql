MERGE INTO core.dim_product AS known
USING (
    SELECT p.*, c.category, c.department
    FROM staging.stg_products AS p
    LEFT JOIN staging.stg_categories AS c ON c.category_id = p.category_id
) AS latest ON latest.sku = known.sku
WHEN MATCHED THEN
    UPDATE SET product_name = latest.product_name,
               list_price = latest.list_price,
               unit_cost = latest.unit_cost,
               is_on_sale = latest.is_on_sale
WHEN NOT MATCHED THEN
    INSERT (sku, product_name, category, department, supplier, lead_days, list_price, unit_cost, is_on_sale)
    VALUES (latest.sku, latest.product_name, latest.category, latest.department, latest.supplier,
            latest.lead_days, latest.list_price, latest.unit_cost, latest.is_on_sale);
