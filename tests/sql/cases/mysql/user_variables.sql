-- dialect: mysql
-- about: user variables carry values between statements
-- expect: fin.fx.rate -> fin.bill_eur.eur
-- expect: fin.fee.flat -> fin.bill_eur.eur
-- expect: fin.bill.usd -> fin.bill_eur.eur
CREATE TABLE fin.fx (rate DOUBLE, day DATE);
CREATE TABLE fin.fee (flat DOUBLE);
CREATE TABLE fin.bill (usd DOUBLE, day DATE);

SELECT rate, day INTO @rate, @day FROM fin.fx LIMIT 1;
SELECT @fee := MAX(flat) FROM fin.fee;
CREATE TABLE fin.bill_eur AS SELECT usd * @rate + @fee AS eur FROM fin.bill WHERE day = @day;
