-- dialect: spark
-- about: stack() deals its arguments out to its columns in turn
-- expect: src.plan.q1_cost -> agg.plan.cost
-- expect: src.plan.q2_cost -> agg.plan.cost
-- expect: src.plan.q1_sales -> agg.plan.sales
-- expect: src.plan.q2_sales -> agg.plan.sales
CREATE TABLE src.plan (q1_cost INT, q1_sales INT, q2_cost INT, q2_sales INT) USING parquet;

CREATE VIEW agg.plan AS SELECT stack(2, q1_cost, q1_sales, q2_cost, q2_sales) AS (cost, sales) FROM src.plan;
