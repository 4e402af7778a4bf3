-- dialect: trino
-- about: a prepared statement with a parameter
-- expect: raw.log.line -> dw.error.message
CREATE TABLE raw.log (level INTEGER, line VARCHAR);
CREATE TABLE dw.error (message VARCHAR);

PREPARE keep FROM INSERT INTO dw.error SELECT line FROM raw.log WHERE level >= ?;
EXECUTE keep USING 40;
