-- dialect: bigquery
-- about: a value picked from an array of key and value pairs
-- expect: ga.event.params -> dw.page_view.page
CREATE TABLE ga.event (name STRING, params ARRAY<STRUCT<key STRING, value STRUCT<string_value STRING>>>);

CREATE VIEW dw.page_view AS
SELECT (SELECT value.string_value FROM UNNEST(params) WHERE key = 'page') AS page FROM ga.event WHERE name = 'view';
