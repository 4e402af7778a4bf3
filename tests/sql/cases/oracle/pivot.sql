-- dialect: oracle
-- about: PIVOT joins each value's alias to each aggregate's alias
-- expect: dw.call.agent -> dw.call_wide.agent
-- expect: dw.call.secs -> dw.call_wide.in_time
-- expect: dw.call.secs -> dw.call_wide.out_time
-- expect: dw.call.cost -> dw.call_wide.in_paid
-- expect: dw.call.cost -> dw.call_wide.out_paid
-- allow: dw.call.way -> dw.call_wide.*
CREATE TABLE dw.call (agent NUMBER, way CHAR(1), secs NUMBER, cost NUMBER);

CREATE TABLE dw.call_wide AS
SELECT * FROM dw.call PIVOT (SUM(secs) AS time, SUM(cost) AS paid FOR way IN ('I' AS "IN", 'O' AS "OUT"));
