-- dialect: snowflake
-- about: COPY INTO a stage unloads a query
-- expect-object: mart.invoice -> export.outbox
-- allow: mart.invoice.id -> export.outbox.*
-- allow: mart.invoice.total -> export.outbox.*
CREATE STAGE export.outbox;
CREATE TABLE mart.invoice (id INT, total NUMBER, state STRING);

COPY INTO @export.outbox FROM (SELECT id, total FROM mart.invoice WHERE state = 'sent')
FILE_FORMAT = (TYPE = CSV) HEADER = TRUE OVERWRITE = TRUE;
