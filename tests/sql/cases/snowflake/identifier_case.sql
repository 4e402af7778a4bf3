-- dialect: snowflake
-- about: an unquoted name folds to upper case, so it is not the quoted lower-case one
-- expect: raw.pair.a -> core.picked.from_quoted
-- expect: raw.pair.b -> core.picked.from_bare
CREATE TABLE raw.pair (a INT, b INT);

CREATE VIEW core.picked AS
SELECT "val" AS from_quoted, val AS from_bare FROM (SELECT "A" AS "val", b AS "VAL" FROM "RAW"."PAIR");
