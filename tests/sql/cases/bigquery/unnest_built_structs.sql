-- dialect: bigquery
-- about: each field of an array of structs built in the query keeps its own sources
-- expect: fin.plan.q1_cost -> fin.plan_row.cost
-- expect: fin.plan.q2_cost -> fin.plan_row.cost
-- expect: fin.plan.q1_sales -> fin.plan_row.sales
-- expect: fin.plan.q2_sales -> fin.plan_row.sales
CREATE TABLE fin.plan (q1_cost NUMERIC, q1_sales NUMERIC, q2_cost NUMERIC, q2_sales NUMERIC);

CREATE VIEW fin.plan_row AS
SELECT q.cost, q.sales FROM fin.plan, UNNEST([STRUCT(q1_cost AS cost, q1_sales AS sales), STRUCT(q2_cost, q2_sales)]) q;
