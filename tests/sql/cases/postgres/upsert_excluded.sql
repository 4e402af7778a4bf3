-- dialect: postgres
-- about: EXCLUDED means the value proposed for that target column, whatever the select called it
-- expect: src.quote.item -> dw.price.sku
-- expect: src.quote.offer -> dw.price.latest
-- expect: src.quote.offer -> dw.price.highest
-- allow: dw.price.highest -> dw.price.highest
CREATE TABLE src.quote (item text, offer numeric, latest numeric);
CREATE TABLE dw.price (sku text PRIMARY KEY, latest numeric, highest numeric);

INSERT INTO dw.price AS p (sku, latest)
SELECT item, offer FROM src.quote
ON CONFLICT (sku) DO UPDATE SET highest = greatest(p.highest, EXCLUDED.latest)
WHERE p.latest IS DISTINCT FROM EXCLUDED.latest;
