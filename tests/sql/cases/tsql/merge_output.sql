-- dialect: tsql
-- about: a MERGE's OUTPUT may read the source as well as the target
-- expect: stg.city.label -> dim.city.name
-- expect: stg.city.legacy_id -> etl.key_map.old_key
-- expect: dim.city.city_key -> etl.key_map.new_key
CREATE TABLE stg.city (legacy_id INT, label NVARCHAR(40));
CREATE TABLE dim.city (city_key INT IDENTITY, name NVARCHAR(40));
CREATE TABLE etl.key_map (verb NVARCHAR(10), old_key INT, new_key INT);

MERGE dim.city WITH (HOLDLOCK) AS t USING stg.city AS s ON t.name = s.label
WHEN NOT MATCHED THEN INSERT (name) VALUES (s.label)
OUTPUT $action, s.legacy_id, inserted.city_key INTO etl.key_map;
