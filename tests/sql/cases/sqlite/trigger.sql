-- dialect: sqlite
-- about: a trigger with a condition and two statements
-- expect: account.id -> history.account_id
-- expect: account.balance -> history.was
-- expect: account.owner -> alert.who
CREATE TABLE account (id INTEGER, owner TEXT, balance REAL);
CREATE TABLE history (was REAL, account_id INTEGER);
CREATE TABLE alert (who TEXT);

CREATE TRIGGER IF NOT EXISTS watch AFTER UPDATE OF balance ON account WHEN new.balance < old.balance
BEGIN
  INSERT INTO history VALUES (old.balance, new.id);
  INSERT INTO alert SELECT CASE WHEN new.balance < 0 THEN new.owner END;
END;
