-- dialect: postgres
-- about: COPY reads a file into listed columns
-- expect-object: /srv/feeds/rates.csv -> raw.rate
-- allow: /srv/feeds/rates.csv.* -> raw.rate.*
CREATE TABLE raw.rate (code text, value numeric, loaded_at timestamptz);

COPY raw.rate (code, value) FROM '/srv/feeds/rates.csv' WITH (FORMAT csv, HEADER, DELIMITER ';');
