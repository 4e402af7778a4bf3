-- dialect: postgres
-- about: a statement whose text is unknown gives no edge, and the rest of the body is still read
-- expect: ops.task.name -> ops.done.task
CREATE TABLE ops.task (name text, command text);
CREATE TABLE ops.done (task text);

CREATE PROCEDURE ops.run_tasks() LANGUAGE plpgsql AS $$
DECLARE t record;
BEGIN
    FOR t IN SELECT name, command FROM ops.task LOOP
        EXECUTE t.command;
        INSERT INTO ops.done VALUES (t.name);
    END LOOP;
END $$;
