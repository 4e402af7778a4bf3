-- dialect: snowflake
-- about: a pipe runs its COPY
-- expect-object: landing.events -> raw.event
-- allow: landing.events.* -> raw.event.*
CREATE STAGE landing.events;
CREATE TABLE raw.event (body VARIANT);

CREATE OR REPLACE PIPE raw.event_pipe AUTO_INGEST = TRUE AS
COPY INTO raw.event FROM @landing.events FILE_FORMAT = (TYPE = JSON);
