-- dialect: oracle
-- about: a sequence and pseudocolumns are not sources
-- expect: stg.client.title -> dw.client.name
CREATE TABLE stg.client (title VARCHAR2(40));
CREATE TABLE dw.client (id NUMBER, name VARCHAR2(40), row_no NUMBER, loaded DATE, loaded_by VARCHAR2(30));

INSERT INTO dw.client c (c.id, c.name, c.row_no, c.loaded, c.loaded_by)
SELECT dw.client_seq.NEXTVAL, title, ROWNUM, SYSDATE, USER FROM stg.client
LOG ERRORS INTO dw.err_client ('nightly') REJECT LIMIT UNLIMITED;
