-- dialect: postgres
-- about: a column list is assigned from a correlated subquery by position
-- expect: crm.address.town -> crm.client.city
-- expect: crm.address.zip -> crm.client.postcode
CREATE TABLE crm.address (client_id int, zip text, town text, city text);
CREATE TABLE crm.client (id int, postcode text, city text);

UPDATE crm.client c
SET (city, postcode) = (SELECT a.town, a.zip FROM crm.address a WHERE a.client_id = c.id);
