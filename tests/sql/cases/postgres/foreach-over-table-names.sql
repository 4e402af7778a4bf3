-- dialect: postgres
-- about: dynamic SQL over each name of an array that is written out
-- expect: public.east.amount -> public.sales.amount
-- expect: public.west.amount -> public.sales.amount
CREATE TABLE east (amount int);
CREATE TABLE west (amount int);
CREATE TABLE sales (amount int);
DO $$
DECLARE region text;
BEGIN
  FOREACH region IN ARRAY ARRAY['east', 'west'] LOOP
    EXECUTE format('INSERT INTO sales SELECT amount FROM %I', region);
  END LOOP;
END $$;
