.mode csv
CREATE MACRO f(a, b := 1) AS a + b; CREATE MACRO g(n) AS TABLE SELECT a FROM t; SET VARIABLE v = 1; ATTACH 'x.db'; INSTALL httpfs; LOAD httpfs;
COPY t FROM 'a.csv'; INSERT OR REPLACE INTO t BY NAME FROM u; CREATE TABLE p AS PIVOT t ON a USING sum(b); FROM t SELECT $1, $n;
MERGE INTO t USING u USING (a) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT BY NAME;
--> Inert
--> Routine macro f [a, b:1]
-->   Return value=a + b
--> Routine macro g [n]
-->   Return value=SELECT a FROM t is_rows=True
--> Assign [v] 1
--> Inert
--> Inert
--> Inert
--> Plain COPY t <- 'a.csv'
--> Plain INSERT OR REPLACE INTO t BY NAME SELECT * FROM u
--> Plain CREATE TABLE p AS SELECT * FROM (PIVOT t ON a USING SUM(b))
--> Plain SELECT $1, $n FROM t
--> Plain MERGE INTO t USING u USING (a) WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
