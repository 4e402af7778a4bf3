-- dialect: postgres
-- about: a temporary table hides a lasting one of the same name
-- expect: src.feed.bid -> dw.rate.value
CREATE TABLE public.rate (value numeric);
CREATE TABLE src.feed (bid numeric);

CREATE TEMP TABLE rate AS SELECT bid AS value FROM src.feed;
CREATE TABLE dw.rate AS SELECT value FROM rate;
