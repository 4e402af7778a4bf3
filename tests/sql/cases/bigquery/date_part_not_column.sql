-- dialect: bigquery
-- about: a date part that is spelled like a column is not that column
-- expect: raw.stay.arrived -> dw.stay.nights
-- expect: raw.stay.departed -> dw.stay.nights
-- expect: raw.stay.arrived -> dw.stay.period
CREATE TABLE raw.stay (arrived DATE, departed DATE, day INT64, month INT64);

CREATE VIEW dw.stay AS SELECT DATE_DIFF(departed, arrived, day) AS nights, DATE_TRUNC(arrived, month) AS period FROM raw.stay;
