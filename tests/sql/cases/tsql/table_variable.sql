-- dialect: tsql
-- about: a table variable is looked through
-- expect: dbo.ticket.agent -> rpt.queue.who
-- expect: dbo.ticket.minutes -> rpt.queue.waited
CREATE TABLE dbo.ticket (minutes INT, agent VARCHAR(20), priority INT);
CREATE TABLE rpt.queue (who VARCHAR(20), waited INT);

DECLARE @open TABLE (n INT IDENTITY PRIMARY KEY, a VARCHAR(20), m INT, p INT);
INSERT INTO @open (p, m, a) SELECT priority, minutes, agent FROM dbo.ticket;
INSERT INTO rpt.queue SELECT o.a, MAX(o.m) FROM @open AS o WHERE o.p > 2 GROUP BY o.a;
