-- dialect: mysql
-- about: a DELETE over a join removes rows from the table that it names
-- expect-object: app.ban -> app.post
CREATE TABLE app.post (author INT, body TEXT);
CREATE TABLE app.ban (member INT);

USE app;
DELETE p FROM ban b JOIN post p ON p.author = b.member;
