-- dialect: snowflake
-- about: MERGE from the latest row of each key; the ranking columns carry no values
-- expect: raw.user_change.uid -> core.app_user.id
-- expect: raw.user_change.mail -> core.app_user.email
CREATE TABLE raw.user_change (uid INT, mail STRING, op STRING, seen_at TIMESTAMP_NTZ);
CREATE TABLE core.app_user (id INT, email STRING);

MERGE INTO core.app_user t
USING (SELECT * FROM raw.user_change QUALIFY ROW_NUMBER() OVER (PARTITION BY uid ORDER BY seen_at DESC) = 1) s
ON t.id = s.uid
WHEN MATCHED AND s.op = 'D' THEN DELETE
WHEN MATCHED THEN UPDATE SET t.email = IFF(s.op = 'M', NULL, s.mail)
WHEN NOT MATCHED THEN INSERT (email, id) VALUES (s.mail, s.uid);
