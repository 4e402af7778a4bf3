-- dialect: postgres
-- about: a procedure with a SQL-standard body of two statements
-- expect: src.visit.url -> dw.page.url
-- expect: src.visit.browser -> dw.agent.name
CREATE TABLE src.visit (url text, browser text);
CREATE TABLE dw.page (url text);
CREATE TABLE dw.agent (name text);

CREATE PROCEDURE dw.split_visits() LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO dw.page SELECT url FROM src.visit;
    INSERT INTO dw.agent SELECT CASE WHEN url <> '' THEN browser END FROM src.visit;
END;
