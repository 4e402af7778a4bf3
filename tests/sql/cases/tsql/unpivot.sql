-- dialect: tsql
-- about: a star over UNPIVOT keeps the unlisted columns and adds the two new ones
-- expect: fin.budget.dept -> fin.budget_row.dept
-- expect: fin.budget.q1 -> fin.budget_row.amount
-- expect: fin.budget.q2 -> fin.budget_row.amount
-- allow: fin.budget.q1 -> fin.budget_row.quarter
-- allow: fin.budget.q2 -> fin.budget_row.quarter
CREATE TABLE fin.budget (dept INT, q1 MONEY, q2 MONEY);

SELECT * INTO fin.budget_row FROM fin.budget UNPIVOT (amount FOR quarter IN (q1, q2)) AS u;
