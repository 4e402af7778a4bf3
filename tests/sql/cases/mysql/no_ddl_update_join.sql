-- dialect: mysql
-- about: with no DDL, qualified columns of an UPDATE join are attributed
-- expect: stg.geo.town -> crm.client.city
UPDATE crm.client c INNER JOIN stg.geo g ON g.zip = c.zip SET c.city = g.town WHERE c.city IS NULL;
