-- dialect: oracle
-- about: a package variable set by one procedure is written by another
-- expect: etl.batch.batch_no -> etl.run_log.batch
CREATE TABLE etl.batch (batch_no NUMBER, opened DATE);
CREATE TABLE etl.run_log (batch NUMBER);

CREATE OR REPLACE PACKAGE BODY etl.runner IS
  g_batch NUMBER;
  PROCEDURE open_run IS BEGIN SELECT MAX(batch_no) INTO g_batch FROM etl.batch; END;
  PROCEDURE close_run IS BEGIN INSERT INTO etl.run_log VALUES (g_batch); END;
  PROCEDURE run IS BEGIN open_run; close_run; END;
END runner;
/
