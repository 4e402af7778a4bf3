-- dialect: clickhouse
-- about: WITH names an expression and a scalar subquery
-- expect: raw.file.bytes -> dw.file_share.share
-- expect: raw.disk.capacity -> dw.file_share.share
CREATE TABLE raw.file (bytes UInt64, name String) ENGINE = Memory;
CREATE TABLE raw.disk (capacity UInt64) ENGINE = Memory;

CREATE VIEW dw.file_share AS
WITH bytes / 1024 AS kb, (SELECT sum(capacity) FROM raw.disk) AS room SELECT kb / room AS share FROM raw.file;
