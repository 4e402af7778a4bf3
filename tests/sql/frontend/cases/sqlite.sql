PRAGMA foreign_keys = OFF; BEGIN TRANSACTION;
CREATE TABLE t (a, b UNSIGNED BIG INT, c TEXT UNIQUE ON CONFLICT REPLACE) WITHOUT ROWID; CREATE VIRTUAL TABLE f USING fts5(a, b, tokenize = 'porter');
CREATE TRIGGER g AFTER UPDATE OF a ON t WHEN new.a > 0 BEGIN INSERT INTO l VALUES (new.a); UPDATE OR IGNORE u SET a = old.a; SELECT RAISE(ABORT, 'no'); END;
REPLACE INTO t SELECT * FROM u; COMMIT;
.import a.csv t
--> Inert
--> Inert
--> Plain CREATE TABLE t (a, b UNSIGNED BIG INT, c TEXT)
--> Plain CREATE TABLE f (a, b)
--> Trigger g t condition=new.a > 0
-->   Block
-->     Plain INSERT INTO l VALUES (new.a)
-->     Plain UPDATE u SET a = old.a
-->     Plain SELECT RAISE(ABORT, 'no')
--> Plain INSERT INTO t SELECT * FROM u
--> Inert
--> Plain COPY t <- 'a.csv'
