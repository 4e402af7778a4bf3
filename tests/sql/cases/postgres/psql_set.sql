-- dialect: postgres
-- about: psql fills in the variables that the script sets
-- expect: raw.events.kind -> mart.kinds.kind
\set source raw
\set target mart
CREATE TABLE raw.events (kind text, day date);
CREATE TABLE :"target".kinds AS SELECT kind FROM :source.events WHERE day = :'day';
