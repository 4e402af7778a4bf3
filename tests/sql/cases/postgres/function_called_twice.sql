-- dialect: postgres
-- about: two calls of one function do not mix their arguments
-- expect: crm.lead.mail -> crm.lead_clean.email
-- expect: crm.lead.town -> crm.lead_clean.city
CREATE TABLE crm.lead (mail text, town text);

CREATE FUNCTION crm.tidy(value text) RETURNS text LANGUAGE sql IMMUTABLE RETURN lower(trim(value));

CREATE VIEW crm.lead_clean AS SELECT crm.tidy(mail) AS email, crm.tidy(town) AS city FROM crm.lead;
