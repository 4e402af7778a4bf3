-- dialect: snowflake
-- about: MATCH_RECOGNIZE outputs its partition keys and its measures
-- expect: mkt.close.sym -> mkt.dip.sym
-- expect: mkt.close.day -> mkt.dip.began
-- expect: mkt.close.price -> mkt.dip.lowest
CREATE TABLE mkt.close (sym STRING, day DATE, price FLOAT, volume INT);

CREATE VIEW mkt.dip AS
SELECT * FROM mkt.close MATCH_RECOGNIZE (
  PARTITION BY sym ORDER BY day
  MEASURES FIRST(day) AS began, MIN(price) AS lowest
  ONE ROW PER MATCH PATTERN (falling+) DEFINE falling AS volume < LAG(volume)
);
