-- dialect: tsql
-- about: CROSS APPLY (VALUES ...) turns columns into rows, by position
-- expect: crm.card.id -> crm.phone.id
-- expect: crm.card.home -> crm.phone.number
-- expect: crm.card.work -> crm.phone.number
-- expect: crm.card.home_ext -> crm.phone.ext
-- expect: crm.card.work_ext -> crm.phone.ext
CREATE TABLE crm.card (id INT, home VARCHAR(20), work VARCHAR(20), home_ext INT, work_ext INT);
GO
CREATE VIEW crm.phone AS
SELECT c.id, v.kind, v.number, v.ext
FROM crm.card c CROSS APPLY (VALUES ('home', c.home, c.home_ext), ('work', c.work, c.work_ext)) v (kind, number, ext);
