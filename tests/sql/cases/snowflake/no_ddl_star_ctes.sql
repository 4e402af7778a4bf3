-- dialect: snowflake
-- about: with no DDL, named columns pass back through CTEs that select a star
-- expect: raw.payment.id -> stg.payment.payment_id
-- expect: raw.payment.cents -> stg.payment.amount
CREATE OR REPLACE VIEW stg.payment AS (
  WITH source AS (SELECT * FROM raw.payment),
       renamed AS (SELECT id AS payment_id, cents / 100 AS amount FROM source WHERE NOT _deleted)
  SELECT * FROM renamed
);
