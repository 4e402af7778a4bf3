-- dialect: snowflake
-- about: $n means a source's column by position
-- expect: raw.pair.c -> core.pair.third
-- expect: raw.pair.a -> core.pair.first
CREATE TABLE raw.pair (a INT, b INT, c INT);

CREATE TABLE core.pair AS SELECT $3 AS third, p.$1 AS first FROM raw.pair p;
