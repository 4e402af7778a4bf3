-- dialect: spark
-- about: unset placeholders stand for values and hide no flows
-- expect: src.sale.amount -> agg.sale.total
CREATE TABLE src.sale (amount DOUBLE, day STRING, shop INT) USING parquet;
CREATE TABLE agg.sale (total DOUBLE) USING parquet;

SET spark.sql.shuffle.partitions = 64;
INSERT INTO agg.sale SELECT sum(amount) FROM src.sale WHERE day = '${run_date}' AND shop = ${shop_id};
