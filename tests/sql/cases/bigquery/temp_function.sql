-- dialect: bigquery
-- about: a temporary SQL function passes on only the argument that it returns
-- expect: crm.contact.phone -> dw.contact.phone
CREATE TABLE crm.contact (phone STRING, consent BOOL);

CREATE TEMP FUNCTION masked(allowed BOOL, value ANY TYPE) AS (CASE WHEN allowed THEN value END);
CREATE TABLE dw.contact AS SELECT masked(consent, phone) AS phone FROM crm.contact;
