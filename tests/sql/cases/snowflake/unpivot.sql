-- dialect: snowflake
-- about: UNPIVOT INCLUDE NULLS leaves an unlisted column alone
-- expect: lab.test.specimen -> lab.result.specimen
-- expect: lab.test.ph -> lab.result.reading
-- expect: lab.test.salt -> lab.result.reading
-- allow: lab.test.ph -> lab.result.measure
-- allow: lab.test.salt -> lab.result.measure
CREATE TABLE lab.test (specimen INT, ph FLOAT, salt FLOAT, temp FLOAT);

CREATE VIEW lab.result AS
SELECT specimen, measure, reading FROM lab.test UNPIVOT INCLUDE NULLS (reading FOR measure IN (ph, salt));
