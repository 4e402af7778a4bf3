-- dialect: postgres
-- about: a BEFORE trigger that assigns to NEW writes its own table
-- expect: cms.post.title -> cms.post.slug
CREATE TABLE cms.post (title text, slug text, body text);

CREATE FUNCTION cms.make_slug() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.slug := lower(replace(NEW.title, ' ', '-'));
    RETURN NEW;
END $$;
CREATE TRIGGER slug BEFORE INSERT OR UPDATE OF title ON cms.post FOR EACH ROW EXECUTE PROCEDURE cms.make_slug();
