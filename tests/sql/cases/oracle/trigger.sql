-- dialect: oracle
-- about: a row trigger reads :OLD and :NEW, and assigns to :NEW
-- expect: hr.wage.staff_no -> hr.wage_log.who
-- expect: hr.wage.rate -> hr.wage_log.was
-- expect: hr.wage.rate -> hr.wage.yearly
CREATE TABLE hr.wage (staff_no NUMBER, rate NUMBER, yearly NUMBER);
CREATE TABLE hr.wage_log (who NUMBER, was NUMBER);

CREATE OR REPLACE TRIGGER hr.wage_biu BEFORE INSERT OR UPDATE OF rate ON hr.wage
FOR EACH ROW WHEN (NEW.rate > 0)
BEGIN
  :NEW.yearly := :NEW.rate * 12;
  IF UPDATING THEN INSERT INTO hr.wage_log VALUES (:NEW.staff_no, :OLD.rate); END IF;
END;
/
