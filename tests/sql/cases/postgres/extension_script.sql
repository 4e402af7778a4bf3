-- dialect: postgres
-- about: an extension's schema placeholder, its own operator, and functions named like keywords
-- expect: shapes.g -> kinds.kind
-- expect: shapes.g -> kinds.inside
-- expect: shapes.box -> kinds.inside
-- expect: shapes.year -> kinds.since
CREATE TABLE @extschema@.shapes (g int, box int, year int);
CREATE VIEW @extschema@.kinds AS
SELECT type(g) AS kind, g @ box AS inside, datetime(year, 1, 1, 0, 0, 0) AS since FROM @extschema@.shapes;
