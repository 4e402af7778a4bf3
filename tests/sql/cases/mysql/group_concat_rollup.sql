-- dialect: mysql
-- about: a double-quoted text is no column, and GROUP_CONCAT's order carries no value
-- expect: cms.tag.post_id -> cms.tag_list.post_id
-- expect: cms.tag.label -> cms.tag_list.labels
CREATE TABLE cms.tag (post_id INT, label VARCHAR(20), weight INT);

CREATE VIEW cms.tag_list AS # one row a post, and a total
SELECT post_id, "weight" AS sorted_by, GROUP_CONCAT(label ORDER BY weight SEPARATOR '; ') AS labels
FROM cms.tag GROUP BY post_id WITH ROLLUP;
