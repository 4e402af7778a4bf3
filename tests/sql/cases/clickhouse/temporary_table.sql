-- dialect: clickhouse
-- about: a temporary table is looked through, under USE and LIMIT BY
-- expect: web.visit.uid -> web.first_page.visitor
-- expect: web.visit.url -> web.first_page.page
CREATE TABLE web.visit (uid UInt64, url String, seen DateTime) ENGINE = Memory;
CREATE TABLE web.first_page (page String, visitor UInt64) ENGINE = Memory;

USE web;
CREATE TEMPORARY TABLE firsts AS SELECT uid, url FROM visit ORDER BY seen LIMIT 1 BY uid;
INSERT INTO first_page (visitor, page) SELECT * FROM firsts;
