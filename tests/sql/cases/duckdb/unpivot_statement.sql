-- dialect: duckdb
-- about: the UNPIVOT statement
-- expect: raw.budget.dept -> dw.budget.dept
-- expect: raw.budget.jan -> dw.budget.amount
-- expect: raw.budget.feb -> dw.budget.amount
-- allow: raw.budget.jan -> dw.budget.month
-- allow: raw.budget.feb -> dw.budget.month
CREATE TABLE raw.budget (dept TEXT, jan INT, feb INT);

CREATE TABLE dw.budget AS UNPIVOT raw.budget ON jan, feb INTO NAME month VALUE amount;
