-- dialect: oracle
-- about: an anonymous block with anchored types, branches and a handler
-- expect: hr.grade.top_pay -> hr.offer.amount
-- expect: hr.grade.base_pay -> hr.offer.amount
-- expect: hr.policy.minimum -> hr.offer.amount
CREATE TABLE hr.grade (base_pay NUMBER, top_pay NUMBER, scarce CHAR(1));
CREATE TABLE hr.policy (minimum NUMBER);
CREATE TABLE hr.offer (amount NUMBER);

DECLARE
  g hr.grade%ROWTYPE;
  v hr.offer.amount%TYPE := 0;
BEGIN
  SELECT * INTO g FROM hr.grade WHERE ROWNUM = 1;
  IF g.scarce = 'Y' THEN v := g.top_pay; ELSIF g.scarce = 'N' THEN v := g.base_pay; ELSE NULL; END IF;
  INSERT INTO hr.offer VALUES (v);
EXCEPTION
  WHEN NO_DATA_FOUND THEN INSERT INTO hr.offer SELECT minimum FROM hr.policy;
END;
/
