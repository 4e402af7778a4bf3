-- dialect: oracle
-- about: a column list is assigned from a correlated subquery
-- expect: hr.staff.salary -> hr.dept.payroll
-- expect: hr.staff.hired -> hr.dept.newest
CREATE TABLE hr.staff (dept_no NUMBER, salary NUMBER, hired DATE);
CREATE TABLE hr.dept (dept_no NUMBER, newest DATE, payroll NUMBER);

UPDATE hr.dept d SET (payroll, newest) = (SELECT SUM(salary), MAX(hired) FROM hr.staff s WHERE s.dept_no = d.dept_no);
