-- dialect: tsql
-- about: the STUFF ... FOR XML PATH idiom joins one column's values
-- expect: cms.post.title -> cms.post_tags.title
-- expect: cms.tag.label -> cms.post_tags.tags
CREATE TABLE cms.post (id INT, title NVARCHAR(80));
CREATE TABLE cms.tag (post_id INT, label NVARCHAR(20), weight INT);
GO
CREATE VIEW cms.post_tags AS
SELECT p.title,
       STUFF((SELECT ',' + t.label FROM cms.tag t WHERE t.post_id = p.id ORDER BY t.weight
              FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 1, '') AS tags
FROM cms.post p;
