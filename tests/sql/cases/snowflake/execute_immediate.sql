-- dialect: snowflake
-- about: an anonymous block builds a statement and runs it
-- expect: raw.visit.page -> hist.visit.url
CREATE TABLE raw.visit (page STRING, url STRING);
CREATE TABLE hist.visit (url STRING);

EXECUTE IMMEDIATE $$
DECLARE
  target STRING DEFAULT 'hist.visit';
  stmt STRING;
BEGIN
  stmt := 'INSERT INTO ' || target || ' SELECT page FROM raw.visit';
  EXECUTE IMMEDIATE :stmt;
END;
$$;
