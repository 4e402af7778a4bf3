-- dialect: postgres
-- about: a statement trigger reads its transition table
-- expect: bank.transfer.amount -> bank.daily.moved
CREATE TABLE bank.transfer (amount numeric, fee numeric);
CREATE TABLE bank.daily (moved numeric);

CREATE FUNCTION bank.add_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO bank.daily SELECT sum(amount) FROM fresh;
    RETURN NULL;
END $$;
CREATE TRIGGER add_up AFTER INSERT ON bank.transfer REFERENCING NEW TABLE AS fresh
FOR EACH STATEMENT EXECUTE FUNCTION bank.add_up();
