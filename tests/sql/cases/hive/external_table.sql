-- dialect: hive
-- about: an external table reads its location
-- expect: ods.weblog.host -> dw.host.host
-- expect-object: /landing/weblog -> ods.weblog
-- allow: /landing/weblog.* -> ods.weblog.*
CREATE EXTERNAL TABLE IF NOT EXISTS ods.weblog (host STRING COMMENT 'client', size INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' STORED AS TEXTFILE
LOCATION '/landing/weblog' TBLPROPERTIES ('skip.header.line.count' = '1');
MSCK REPAIR TABLE ods.weblog;

CREATE TABLE dw.host STORED AS ORC AS SELECT DISTINCT host FROM ods.weblog;
