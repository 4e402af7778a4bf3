-- dialect: postgres
-- about: a name is looked for along search_path, and a new table goes to its first schema
-- expect: shared.fx.rate -> tenant.total.eur
-- expect: tenant.bill.amount -> tenant.total.eur
CREATE TABLE shared.fx (rate numeric);
CREATE TABLE shared.bill (amount numeric);
CREATE TABLE tenant.bill (amount numeric);

SET search_path TO tenant, shared;
CREATE TABLE total AS SELECT amount * rate AS eur FROM bill, fx;
