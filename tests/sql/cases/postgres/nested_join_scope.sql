-- dialect: postgres
-- about: a star's alias is ignored, and an aliased join's ON does not see the table to its left
-- expect: src.a -> v.a
-- expect: src.k -> v.k
CREATE TABLE src (a int, k int);
CREATE TABLE one (k int);
CREATE TABLE two (x int);
CREATE VIEW v AS
SELECT z.* AS ignored FROM src z
WHERE EXISTS (SELECT 1 FROM one CROSS JOIN (two JOIN two t ON k = 2) j);
