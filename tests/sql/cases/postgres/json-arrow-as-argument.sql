-- dialect: postgres
-- about: doc -> 'key' as a function's argument is no lambda
-- expect: public.events.doc -> public.sizes.items
CREATE TABLE events (id int, doc jsonb);
CREATE VIEW sizes AS SELECT jsonb_array_length(doc -> 'items') AS items FROM events;
