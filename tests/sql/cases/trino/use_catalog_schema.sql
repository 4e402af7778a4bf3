-- dialect: trino
-- about: USE sets catalog and schema; quoted names ignore case
-- expect: lake.eu.sale.amount -> lake.eu.total.value
CREATE TABLE lake.eu.sale (amount DOUBLE);
CREATE TABLE lake.us.sale (amount DOUBLE);

USE lake.eu;
SET SESSION query_max_run_time = '10m';
CREATE TABLE total AS SELECT sum("AMOUNT") AS value FROM "Sale";
