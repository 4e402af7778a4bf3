-- dialect: bigquery
-- about: the latest struct of each group is taken apart again
-- expect: raw.status.id -> dw.status.id
-- expect: raw.status.state -> dw.status.state
-- expect: raw.status.owner -> dw.status.owner
CREATE TABLE raw.status (id INT64, state STRING, owner STRING, seen_at TIMESTAMP);

CREATE TABLE dw.status AS
SELECT id, latest.*
FROM (SELECT id, ARRAY_AGG(STRUCT(state, owner) ORDER BY seen_at DESC LIMIT 1)[OFFSET(0)] AS latest FROM raw.status GROUP BY id);
