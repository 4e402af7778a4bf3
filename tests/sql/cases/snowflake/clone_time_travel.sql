-- dialect: snowflake
-- about: CLONE at an earlier time copies each column
-- expect: core.ledger.id -> backup.ledger.id
-- expect: core.ledger.amount -> backup.ledger.amount
CREATE TABLE core.ledger (id INT, amount NUMBER);

CREATE OR REPLACE TRANSIENT TABLE backup.ledger CLONE core.ledger AT (OFFSET => -3600);
