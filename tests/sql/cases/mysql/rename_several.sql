-- dialect: mysql
-- about: RENAME TABLE moves several tables in order
-- expect: shop.rate.code -> shop.rate_old.code
-- expect: shop.rate.value -> shop.rate_old.value
-- expect: shop.rate_new.code -> shop.rate.code
-- expect: shop.rate_new.value -> shop.rate.value
CREATE TABLE shop.rate (code CHAR(3), value INT);
CREATE TABLE shop.rate_new LIKE shop.rate;

RENAME TABLE shop.rate TO shop.rate_old, shop.rate_new TO shop.rate;
