-- dialect: postgres
-- about: values reach a table through a called procedure's named parameters
-- expect: src.alarm.detail -> ops.log.message
-- expect: src.alarm.severity -> ops.log.level
CREATE TABLE src.alarm (severity int, detail text, host text);
CREATE TABLE ops.log (level int, message text);

CREATE PROCEDURE ops.write_log(p_level int, p_message text) LANGUAGE plpgsql AS $$
BEGIN INSERT INTO ops.log VALUES (p_level, p_message); END $$;

CREATE PROCEDURE ops.log_alarms() LANGUAGE plpgsql AS $$
DECLARE a record;
BEGIN
    FOR a IN SELECT * FROM src.alarm LOOP
        CALL ops.write_log(p_message => a.detail, p_level => a.severity);
    END LOOP;
END $$;
