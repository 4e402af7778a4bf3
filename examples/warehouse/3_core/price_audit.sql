CREATE TABLE audit.price_changes (
    sku        text NOT NULL,
    old_price  numeric(10, 2) NOT NULL,
    new_price  numeric(10, 2) NOT NULL,
    changed_at timestamptz NOT NULL
);

CREATE FUNCTION audit.record_price_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.list_price <> OLD.list_price THEN
        INSERT INTO audit.price_changes (sku, old_price, new_price, changed_at)
        VALUES (NEW.sku, OLD.list_price, NEW.list_price, now());
    END IF;
    RETURN NEW;
END;
$$;

CREATE TRIGGER product_price_audit
AFTER UPDATE ON core.dim_product
FOR EACH ROW EXECUTE FUNCTION audit.record_price_change();
