-- dialect: snowflake
-- about: ASOF JOIN's match condition carries no values
-- expect: mkt.trade.qty -> mkt.priced.value
-- expect: mkt.quote.price -> mkt.priced.value
CREATE TABLE mkt.trade (sym STRING, done_at TIMESTAMP, qty INT);
CREATE TABLE mkt.quote (sym STRING, seen_at TIMESTAMP, price FLOAT);

CREATE VIEW mkt.priced AS
SELECT qty * price AS value FROM mkt.trade t ASOF JOIN mkt.quote q MATCH_CONDITION (t.done_at >= q.seen_at) ON t.sym = q.sym;
