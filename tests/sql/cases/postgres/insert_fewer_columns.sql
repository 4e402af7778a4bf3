-- dialect: postgres
-- about: with no list, a short select fills the leading columns by position
-- expect: src.reading.taken_on -> dw.reading.day
-- expect: src.reading.meter -> dw.reading.device
CREATE TABLE src.reading (meter text, kwh numeric, taken_on date);
CREATE TABLE dw.reading (day date, device text, kwh numeric);

INSERT INTO dw.reading SELECT taken_on, meter FROM src.reading;
