-- dialect: redshift
-- about: UNPIVOT over a subquery
-- expect: qa.count.red -> qa.count_row.n
-- expect: qa.count.green -> qa.count_row.n
-- allow: qa.count.red -> qa.count_row.colour
-- allow: qa.count.green -> qa.count_row.colour
CREATE TABLE qa.count (red INT, green INT, blue INT);

CREATE TABLE qa.count_row AS SELECT * FROM (SELECT red, green FROM qa.count) UNPIVOT (n FOR colour IN (red, green));
