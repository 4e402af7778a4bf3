-- dialect: postgres
-- about: backslash lines and psql variables do not disturb the statements around them
-- expect: src.event.id -> dw.event.id
-- expect: src.event.kind -> dw.event.kind
\set ON_ERROR_STOP on
\set since '2024-01-01'
\echo it's time to load
CREATE TABLE src.event (id int, kind text, seen_on date);
\timing on
CREATE TABLE dw.event AS SELECT id, kind FROM src.event WHERE seen_on >= :'since';
\echo done
