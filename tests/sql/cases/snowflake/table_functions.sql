-- dialect: snowflake
-- about: TABLE(FLATTEN()) and SPLIT_TO_TABLE each come from their own argument
-- expect: raw.post.attrs -> core.post_part.attr
-- expect: raw.post.attrs -> core.post_part.setting
-- expect: raw.post.tags -> core.post_part.tag
CREATE TABLE raw.post (attrs VARIANT, tags STRING, body STRING);

CREATE VIEW core.post_part AS
SELECT f.key AS attr, f.value::STRING AS setting, TRIM(t.value) AS tag
FROM raw.post p, TABLE(FLATTEN(p.attrs, OUTER => TRUE)) f, LATERAL SPLIT_TO_TABLE(p.tags, ',') t;
