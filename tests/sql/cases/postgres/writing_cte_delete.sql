-- dialect: postgres
-- about: rows returned by a DELETE are inserted elsewhere
-- expect: app.job.id -> hist.job.job_id
-- expect: app.job.payload -> hist.job.body
CREATE TABLE app.job (id int, payload text, done boolean);
CREATE TABLE hist.job (body text, job_id int);

WITH moved AS (DELETE FROM app.job WHERE done RETURNING *)
INSERT INTO hist.job SELECT payload, id FROM moved;
