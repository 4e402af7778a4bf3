-- dialect: postgres
-- about: what pg_dump writes, with inline data that looks like SQL
-- expect: public.note.id -> public.note_size.id
-- expect: public.note.body -> public.note_size.size

--
-- PostgreSQL database dump
--

SET statement_timeout = 0;
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET default_table_access_method = heap;

CREATE TABLE public.note (
    id integer NOT NULL,
    body character varying(200)
);
ALTER TABLE public.note OWNER TO postgres;

CREATE SEQUENCE public.note_id_seq AS integer START WITH 1 INCREMENT BY 1 NO MINVALUE NO MAXVALUE CACHE 1;
ALTER SEQUENCE public.note_id_seq OWNED BY public.note.id;
ALTER TABLE ONLY public.note ALTER COLUMN id SET DEFAULT nextval('public.note_id_seq'::regclass);

COPY public.note (id, body) FROM stdin;
1	it's unbalanced
2	; CREATE VIEW public.ghost AS SELECT id FROM public.note;
\.

CREATE VIEW public.note_size AS
 SELECT note.id,
    length((note.body)::text) AS size
   FROM public.note;

SELECT pg_catalog.setval('public.note_id_seq', 2, true);
ALTER TABLE ONLY public.note
    ADD CONSTRAINT note_pkey PRIMARY KEY (id);
CREATE INDEX note_body_idx ON public.note USING btree (body);
GRANT SELECT ON TABLE public.note TO PUBLIC;
