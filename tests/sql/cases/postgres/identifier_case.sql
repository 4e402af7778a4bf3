-- dialect: postgres
-- about: a quoted name keeps its case and an unquoted one folds to lower case
-- expect: src.pair.a -> dw.picked.from_quoted
-- expect: src.pair.b -> dw.picked.from_bare
CREATE TABLE src.pair (a int, b int);

CREATE VIEW dw.picked AS
SELECT s."Val" AS from_quoted, S.VAL AS from_bare FROM (SELECT a AS "Val", b AS Val FROM SRC.Pair) s;
