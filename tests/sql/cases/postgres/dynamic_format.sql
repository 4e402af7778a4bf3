-- dialect: postgres
-- about: EXECUTE format() with known names, and a value bound with USING
-- expect: app.ticket.subject -> hist.ticket.title
-- expect: app.batch.batch_no -> hist.ticket.batch
CREATE TABLE app.ticket (id int, subject text);
CREATE TABLE app.batch (batch_no int);
CREATE TABLE hist.ticket (batch int, title text);

CREATE PROCEDURE hist.keep() LANGUAGE plpgsql AS $$
DECLARE tbl constant text := 'ticket'; b int;
BEGIN
    SELECT max(batch_no) INTO b FROM app.batch;
    EXECUTE format('INSERT INTO hist.%I (title, batch) SELECT subject, $1 FROM app.%I', tbl, tbl) USING b;
END $$;
