-- dialect: postgres
-- about: a value assigned at the end of one turn of a loop is written in the next
-- expect: src.tick.price -> dw.step.now_price
-- expect: src.tick.price -> dw.step.prior_price
CREATE TABLE src.tick (seen_at timestamp, price numeric);
CREATE TABLE dw.step (now_price numeric, prior_price numeric);

CREATE FUNCTION dw.steps() RETURNS void AS $$
DECLARE r record; prior numeric;
BEGIN
    <<ticks>>
    FOR r IN SELECT * FROM src.tick ORDER BY seen_at LOOP
        CONTINUE ticks WHEN r.price IS NULL;
        INSERT INTO dw.step VALUES (r.price, prior);
        prior := r.price;
    END LOOP ticks;
END;
$$ LANGUAGE plpgsql;
