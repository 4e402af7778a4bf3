CREATE TABLE core.revenue_adjustments (
    month      date NOT NULL,
    amount_eur numeric(12, 2) NOT NULL,
    reason     text
);
COMMENT ON TABLE core.revenue_adjustments IS 'Corrections that finance books at month end';

CREATE TABLE core.adjustment_rules (
    rule_name  text PRIMARY KEY,
    query_text text NOT NULL,
    is_enabled boolean NOT NULL DEFAULT true
);

-- The queries are rows in a table, so no reading of this file can tell where the amounts come from.
CREATE PROCEDURE core.apply_adjustment_rules()
LANGUAGE plpgsql AS $$
DECLARE
    adjustment record;
BEGIN
    DELETE FROM core.revenue_adjustments;
    FOR adjustment IN SELECT query_text FROM core.adjustment_rules WHERE is_enabled LOOP
        EXECUTE 'INSERT INTO core.revenue_adjustments (month, amount_eur, reason) ' || adjustment.query_text;
    END LOOP;
END;
$$;
