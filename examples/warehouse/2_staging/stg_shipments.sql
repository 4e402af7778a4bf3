CREATE VIEW staging.stg_shipments AS
SELECT tracking_no,
       order_ref AS order_id,
       initcap(carrier) AS carrier,
       promised_on,
       shipped_at::date AS shipped_on,
       delivered_at::date AS delivered_on
FROM raw.shipments;
