-- dialect: postgres
-- about: every arm of IF and CASE, and the exception handler, may run
-- expect: src.price.retail -> dw.price.amount
-- expect: src.price.trade -> dw.price.amount
-- expect: src.price.promo -> dw.price.amount
-- expect: src.price.fallback -> dw.price.amount
CREATE TABLE src.price (retail numeric, trade numeric, promo numeric, fallback numeric, tier int);
CREATE TABLE dw.price (amount numeric);

CREATE PROCEDURE dw.pick_price(mode text) LANGUAGE plpgsql AS $$
DECLARE p src.price%ROWTYPE; v numeric;
BEGIN
    SELECT * INTO p FROM src.price LIMIT 1;
    IF p.tier = 1 THEN v := p.retail;
    ELSE
        CASE mode WHEN 'trade' THEN v := p.trade; ELSE v := p.promo; END CASE;
    END IF;
    INSERT INTO dw.price VALUES (v);
EXCEPTION WHEN not_null_violation OR check_violation THEN
    RAISE NOTICE 'falling back: %', SQLERRM;
    INSERT INTO dw.price SELECT fallback FROM src.price;
END $$;
