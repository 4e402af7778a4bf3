-- dialect: snowflake
-- about: INSERT FIRST with conditions; an arm with no VALUES takes the whole row by position
-- expect: raw.pay.ref -> core.large.id
-- expect: raw.pay.amount -> core.large.value
-- expect: raw.pay.ref -> core.small.id
CREATE TABLE raw.pay (ref INT, amount NUMBER, memo STRING);
CREATE TABLE core.large (id INT, value NUMBER);
CREATE TABLE core.small (id INT, value NUMBER);

INSERT FIRST
  WHEN amount > 1000 THEN INTO core.large
  ELSE INTO core.small (id, value) VALUES (ref, NULL)
SELECT ref, amount FROM raw.pay;
