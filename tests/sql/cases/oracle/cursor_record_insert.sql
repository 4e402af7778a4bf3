-- dialect: oracle
-- about: a fetched record is inserted whole, by position
-- expect: app.booking.guest -> hist.booking.who
-- expect: app.booking.nights -> hist.booking.stay
CREATE TABLE app.booking (nights NUMBER, guest VARCHAR2(40), hotel NUMBER);
CREATE TABLE hist.booking (who VARCHAR2(40), stay NUMBER);

CREATE OR REPLACE PROCEDURE hist.keep (p_hotel IN NUMBER) IS
  CURSOR c (h NUMBER) IS SELECT guest, nights FROM app.booking WHERE hotel = h;
  r c%ROWTYPE;
BEGIN
  OPEN c(p_hotel);
  LOOP
    FETCH c INTO r;
    EXIT WHEN c%NOTFOUND;
    INSERT INTO hist.booking VALUES r;
  END LOOP;
  CLOSE c;
END;
/
