-- dialect: oracle
-- about: a cursor variable opened on either of two queries
-- expect: crm.buyer.email -> crm.mailing.address
-- expect: crm.lead.contact -> crm.mailing.address
CREATE TABLE crm.buyer (email VARCHAR2(80));
CREATE TABLE crm.lead (contact VARCHAR2(80));
CREATE TABLE crm.mailing (address VARCHAR2(80));

CREATE PROCEDURE crm.fill (p_leads BOOLEAN DEFAULT FALSE) AS
  rc SYS_REFCURSOR; a VARCHAR2(80);
BEGIN
  IF p_leads THEN OPEN rc FOR SELECT contact FROM crm.lead; ELSE OPEN rc FOR 'SELECT email FROM crm.buyer'; END IF;
  FETCH rc INTO a;
  WHILE rc%FOUND LOOP
    INSERT INTO crm.mailing VALUES (a);
    FETCH rc INTO a;
  END LOOP;
END;
/
