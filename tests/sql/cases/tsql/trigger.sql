-- dialect: tsql
-- about: inserted and deleted are the trigger's table
-- expect: hr.wage.staff_id -> audit.wage.who
-- expect: hr.wage.rate -> audit.wage.old_rate
-- expect: hr.wage.rate -> audit.wage.new_rate
CREATE TABLE hr.wage (staff_id INT, rate MONEY, grade INT);
CREATE TABLE audit.wage (who INT, old_rate MONEY, new_rate MONEY);
GO
CREATE TRIGGER hr.wage_audit ON hr.wage AFTER INSERT, UPDATE AS
IF UPDATE(rate)
    INSERT audit.wage SELECT i.staff_id, d.rate, i.rate FROM inserted i LEFT JOIN deleted d ON d.staff_id = i.staff_id
GO
