-- dialect: postgres
-- about: SELECT INTO fills variables by position, and assignments carry values on
-- expect: fin.entry.debit -> fin.summary.net
-- expect: fin.entry.credit -> fin.summary.net
-- expect: fin.entry.booked_on -> fin.summary.as_of
CREATE TABLE fin.entry (debit numeric, credit numeric, booked_on date, ledger text);
CREATE TABLE fin.summary (as_of date, net numeric);

DO $$
DECLARE
    d numeric; c fin.entry.credit%TYPE; newest date; diff numeric;
BEGIN
    SELECT sum(debit), sum(credit), max(booked_on) INTO STRICT d, c, newest FROM fin.entry WHERE ledger = 'GL';
    diff := d - c;
    INSERT INTO fin.summary VALUES (newest, diff);
END $$;
