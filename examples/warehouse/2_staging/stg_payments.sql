-- The provider sends a webhook for each change of state, so only the last one counts.
CREATE VIEW staging.stg_payments AS
SELECT DISTINCT ON (order_ref)
       order_ref AS order_id,
       payload ->> 'method' AS method,
       payload ->> 'state' AS state,
       (payload #>> '{fee,eur}')::numeric AS fee_eur
FROM raw.payments
ORDER BY order_ref, received_at DESC;

CREATE VIEW staging.stg_refunds AS
SELECT order_item_id AS order_line_id,
       amount_cents / 100.0 AS amount,
       coalesce(reason, 'not given') AS reason,
       refunded_at::date AS refunded_on
FROM raw.refunds;
