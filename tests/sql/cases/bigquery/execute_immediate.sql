-- dialect: bigquery
-- about: EXECUTE IMMEDIATE of FORMAT over a triple-quoted text, with a named parameter
-- expect: raw.log.text -> dw.error.message
DECLARE source STRING DEFAULT 'raw.log';
CREATE TABLE raw.log (level INT64, text STRING);
CREATE TABLE dw.error (message STRING);

EXECUTE IMMEDIATE FORMAT("""
  INSERT INTO dw.error (message) SELECT text FROM `%s` WHERE level >= @lowest
""", source) USING 40 AS lowest;
