-- dialect: postgres
-- about: RETURNING reads the table that was written; a writing CTE runs even when nothing reads it
-- expect: src.signup.mail -> app.member.email
-- expect: app.member.id -> app.welcome.member_id
-- expect: src.signup.mail -> app.consent.email
-- expect: src.signup.terms -> app.consent.version
CREATE TABLE src.signup (mail text, terms int);
CREATE TABLE app.member (id serial, email text);
CREATE TABLE app.welcome (member_id int);
CREATE TABLE app.consent (version int, email text);

WITH added AS (INSERT INTO app.member (email) SELECT lower(mail) FROM src.signup RETURNING id),
     noted AS (INSERT INTO app.consent SELECT terms, mail FROM src.signup)
INSERT INTO app.welcome SELECT id FROM added;
