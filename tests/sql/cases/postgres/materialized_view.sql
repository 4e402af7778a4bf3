-- dialect: postgres
-- about: a materialized view with a column list, storage options and no data
-- expect: web.hit.path -> dw.page_time.page
-- expect: web.hit.ms -> dw.page_time.slowest
CREATE TABLE web.hit (path text, ms int, status int);

CREATE MATERIALIZED VIEW IF NOT EXISTS dw.page_time (page, slowest) WITH (fillfactor = 90) AS
SELECT path, max(ms) FILTER (WHERE status = 200) FROM web.hit GROUP BY path
WITH NO DATA;
REFRESH MATERIALIZED VIEW dw.page_time;
