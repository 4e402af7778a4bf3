-- dialect: oracle
-- about: a hierarchical query; LEVEL and the connecting keys carry no values
-- expect: org.unit.title -> org.tree.trail
-- expect: org.unit.code -> org.tree.root_code
CREATE TABLE org.unit (id NUMBER, parent_id NUMBER, title VARCHAR2(40), code VARCHAR2(8));

CREATE VIEW org.tree AS
SELECT SYS_CONNECT_BY_PATH(title, '/') AS trail, CONNECT_BY_ROOT code AS root_code, LEVEL AS depth
FROM org.unit START WITH parent_id IS NULL CONNECT BY NOCYCLE PRIOR id = parent_id ORDER SIBLINGS BY title;
