-- dialect: redshift
-- about: a name that starts with # is temporary, under a search_path
-- expect: ops.scan.depot -> ops.depot_load.depot
-- expect: ops.scan.kg -> ops.depot_load.total
CREATE TABLE ops.scan (depot INT, kg INT);
CREATE TABLE public.scan (depot INT, kg INT);

SET search_path TO ops, public;
SELECT depot, kg AS w INTO #heavy FROM scan WHERE kg > 30;
CREATE TABLE depot_load AS SELECT depot, SUM(w) AS total FROM #heavy GROUP BY 1;
