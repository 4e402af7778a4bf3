-- dialect: mysql
-- about: a stored function's result comes from its body
-- expect: geo.country.label -> crm.client_v.country
CREATE TABLE geo.country (code CHAR(2), label VARCHAR(40));
CREATE TABLE crm.client (country_code CHAR(2));

DELIMITER ;;
CREATE FUNCTION geo.name_of(p_code CHAR(2)) RETURNS VARCHAR(40) CHARSET utf8mb4 READS SQL DATA
BEGIN
  DECLARE v VARCHAR(40);
  SELECT label FROM geo.country WHERE code = p_code INTO v;
  RETURN v;
END ;;
DELIMITER ;
CREATE VIEW crm.client_v AS SELECT geo.name_of(country_code) AS country FROM crm.client;
