-- dialect: postgres
-- about: SELECT INTO TEMP is looked through, and SELECT INTO a lasting table declares it
-- expect: src.sale.region -> dw.region_total.region
-- expect: src.sale.amount -> dw.region_total.total
CREATE TABLE src.sale (region text, amount numeric, total numeric);

SELECT region, amount AS total INTO TEMP TABLE picked FROM src.sale;
SELECT region, sum(total) AS total INTO UNLOGGED dw.region_total FROM picked GROUP BY 1;
