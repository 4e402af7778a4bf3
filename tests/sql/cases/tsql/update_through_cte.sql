-- dialect: tsql
-- about: an UPDATE of a CTE writes the table beneath it
-- expect: stg.fix.phone -> dbo.client.mobile
CREATE TABLE dbo.client (id INT, mobile VARCHAR(20));
CREATE TABLE stg.fix (id INT, phone VARCHAR(20));

WITH pairs AS (SELECT c.mobile AS was, f.phone AS becomes FROM dbo.client c JOIN stg.fix f ON f.id = c.id)
UPDATE pairs SET was = becomes;
