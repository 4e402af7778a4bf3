-- dialect: sqlite
-- about: json_each's columns come from its argument
-- expect: note.id -> note_tag.id
-- expect: note.tags -> note_tag.tag
CREATE TABLE note (id INTEGER, tags TEXT, meta TEXT);

CREATE VIEW note_tag AS SELECT note.id, j.value AS tag FROM note, json_each(note.tags) AS j;
