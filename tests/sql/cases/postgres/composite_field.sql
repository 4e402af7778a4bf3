-- dialect: postgres
-- about: a field of a stored composite or JSON value counts as its column
-- expect: crm.firm.seat -> crm.firm_flat.city
-- expect: crm.firm.extra -> crm.firm_flat.sector
CREATE TYPE crm.place AS (street text, city text);
CREATE TABLE crm.firm (seat crm.place, city text, extra jsonb);

CREATE VIEW crm.firm_flat AS SELECT (f.seat).city, f.extra #>> '{profile,sector}' AS sector FROM crm.firm f;
