-- dialect: databricks
-- about: a star with EXCEPT, a JSON path and a lateral alias
-- expect: bronze.hook.id -> silver.hook.id
-- expect: bronze.hook.raw -> silver.hook.price
-- expect: bronze.hook.raw -> silver.hook.gross
CREATE TABLE bronze.hook (id INT, raw STRING, secret STRING);

CREATE VIEW silver.hook AS
SELECT * EXCEPT (raw, secret), raw:item.price::DOUBLE AS price, price * 1.2 AS gross FROM bronze.hook;
