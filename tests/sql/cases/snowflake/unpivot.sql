-- dialect: snowflake
-- about: UNPIVOT INCLUDE NULLS leaves an unlisted column alone
-- expect: lab.test.sample -> lab.result.sample
-- expect: lab.test.ph -> lab.result.reading
-- expect: lab.test.salt -> lab.result.reading
-- allow: lab.test.ph -> lab.result.measure
-- allow: lab.test.salt -> lab.result.measure
CREATE TABLE lab.test (sample INT, ph FLOAT, salt FLOAT, temp FLOAT);

CREATE VIEW lab.result AS
SELECT sample, measure, reading FROM lab.test UNPIVOT INCLUDE NULLS (reading FOR measure IN (ph, salt));
