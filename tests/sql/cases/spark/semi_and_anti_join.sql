-- dialect: spark
-- about: a star over semi and anti joins has only the left table's columns
-- expect: src.member.id -> agg.active.id
-- expect: src.member.name -> agg.active.name
CREATE TABLE src.member (id INT, name STRING) USING parquet;
CREATE TABLE src.login (member_id INT, seen DATE) USING parquet;
CREATE TABLE src.ban (id INT, reason STRING) USING parquet;

CREATE VIEW agg.active AS
SELECT * FROM src.member m LEFT SEMI JOIN src.login l ON l.member_id = m.id LEFT ANTI JOIN src.ban b ON b.id = m.id;
