-- dialect: bigquery
-- about: a FOR loop's record feeds an INSERT, inside a labelled REPEAT
-- expect: ops.region.code -> ops.run.region
CREATE TABLE ops.region (code STRING, active BOOL);
CREATE TABLE ops.run (attempt INT64, region STRING);

BEGIN
  DECLARE n INT64 DEFAULT 0;
  tries: REPEAT
    SET n = n + 1;
    FOR r IN (SELECT code, active FROM ops.region) DO
      IF NOT r.active THEN CONTINUE; END IF;
      INSERT ops.run VALUES (n, r.code);
    END FOR;
  UNTIL n >= 3 END REPEAT tries;
END;
