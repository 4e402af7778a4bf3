-- dialect: clickhouse
-- about: a star with EXCEPT and REPLACE, over FINAL and PREWHERE
-- expect: raw.member.id -> dw.member.id
-- expect: raw.member.nick -> dw.member.name
CREATE TABLE raw.member (id UInt32, name String, nick String, version UInt32) ENGINE = ReplacingMergeTree(version) ORDER BY id;

CREATE TABLE dw.member ENGINE = MergeTree ORDER BY id AS
SELECT * EXCEPT (nick, version) REPLACE (lower(nick) AS name) FROM raw.member FINAL PREWHERE id > 0;
