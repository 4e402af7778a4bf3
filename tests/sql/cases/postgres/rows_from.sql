-- dialect: postgres
-- about: each function in ROWS FROM feeds its own columns
-- expect: cms.page.tags -> cms.page_part.tag
-- expect: cms.page.attrs -> cms.page_part.k
-- expect: cms.page.attrs -> cms.page_part.v
CREATE TABLE cms.page (tags text[], attrs jsonb, body text);

CREATE VIEW cms.page_part AS
SELECT r.tag, r.k, r.v
FROM cms.page p, ROWS FROM (unnest(p.tags), jsonb_each_text(p.attrs)) WITH ORDINALITY AS r (tag, k, v, n);
