-- dialect: snowflake
-- about: a dependent task whose body is a scripting block
-- expect: raw.lead.mail -> core.lead.email
CREATE TABLE raw.lead (mail STRING, email STRING);
CREATE TABLE core.lead (email STRING);

CREATE TASK ops.load_leads AFTER ops.start_night WHEN SYSTEM$STREAM_HAS_DATA('raw.lead_changes') AS
BEGIN
  DELETE FROM core.lead;
  INSERT INTO core.lead SELECT LOWER(mail) FROM raw.lead;
END;
