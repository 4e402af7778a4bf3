-- dialect: tsql
-- about: the rows that a nested MERGE outputs are inserted, as slowly changing dimensions do
-- expect: stg.rep.rep_no -> dim.rep.rep_id
-- expect: stg.rep.area -> dim.rep.territory
CREATE TABLE stg.rep (rep_no INT, area VARCHAR(20));
CREATE TABLE dim.rep (rep_id INT, territory VARCHAR(20), is_current BIT);

INSERT INTO dim.rep (rep_id, territory, is_current)
SELECT n, a, 1
FROM (
    MERGE dim.rep AS t USING stg.rep AS s ON t.rep_id = s.rep_no
    WHEN MATCHED AND t.territory <> s.area THEN UPDATE SET is_current = 0
    OUTPUT $action, s.area, s.rep_no
) AS changes (verb, a, n)
WHERE verb = 'UPDATE';
