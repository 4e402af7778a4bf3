-- dialect: bigquery
-- about: setting a field of a stored struct writes its column
-- expect: stg.geocode.town -> dw.shop.address
-- allow: dw.shop.address -> dw.shop.address
CREATE TABLE stg.geocode (shop_id INT64, town STRING);
CREATE TABLE dw.shop (id INT64, city STRING, address STRUCT<street STRING, city STRING>);

UPDATE dw.shop s SET s.address.city = g.town FROM stg.geocode g WHERE g.shop_id = s.id;
