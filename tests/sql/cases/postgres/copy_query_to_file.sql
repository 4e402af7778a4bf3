-- dialect: postgres
-- about: COPY writes a query's result to a file
-- expect-object: dw.payout -> /srv/exports/payout.csv
-- allow: dw.payout.iban -> /srv/exports/payout.csv.*
-- allow: dw.payout.amount -> /srv/exports/payout.csv.*
CREATE TABLE dw.payout (iban text, amount numeric, state text);

COPY (SELECT iban, amount FROM dw.payout WHERE state = 'due') TO '/srv/exports/payout.csv' CSV HEADER;
