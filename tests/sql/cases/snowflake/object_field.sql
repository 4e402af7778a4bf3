-- dialect: snowflake
-- about: a field of an object built in the query comes from that field's own source
-- expect: crm.firm.town -> mart.firm.city
CREATE TABLE crm.firm (town STRING, zip STRING);

CREATE VIEW mart.firm AS
WITH packed AS (SELECT OBJECT_CONSTRUCT('city', town, 'postcode', zip) AS address FROM crm.firm)
SELECT address:city::STRING AS city FROM packed;
