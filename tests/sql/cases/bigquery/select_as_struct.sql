-- dialect: bigquery
-- about: a field of a SELECT AS STRUCT subquery comes from its own item
-- expect: crm.visit.place -> dw.client.last_place
CREATE TABLE crm.client (id INT64);
CREATE TABLE crm.visit (client_id INT64, place STRING, spent NUMERIC);

CREATE VIEW dw.client AS
SELECT v.last_place
FROM (SELECT (SELECT AS STRUCT MAX(place) AS last_place, SUM(spent) AS total FROM crm.visit WHERE client_id = c.id) AS v
      FROM crm.client c);
