-- dialect: hive
-- about: a variable that the script sets names the database
-- expect: ods.stock.units -> dw.stock.units
CREATE TABLE ods.stock (units INT, dt STRING);

SET hivevar:source_db=ods;
USE dw;
CREATE TABLE stock AS SELECT units FROM ${hivevar:source_db}.stock WHERE dt = '${hiveconf:day}';
