-- dialect: spark
-- about: PIVOT with aliased values
-- expect: src.temp.city -> agg.temp.city
-- expect: src.temp.degrees -> agg.temp.jan
-- expect: src.temp.degrees -> agg.temp.jul
-- allow: src.temp.month -> agg.temp.jan
-- allow: src.temp.month -> agg.temp.jul
CREATE TABLE src.temp (city STRING, month INT, degrees DOUBLE) USING parquet;

CREATE VIEW agg.temp AS SELECT * FROM src.temp PIVOT (avg(degrees) FOR month IN (1 AS jan, 7 AS jul));
