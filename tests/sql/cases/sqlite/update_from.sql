-- dialect: sqlite
-- about: UPDATE OR IGNORE with a row value and a FROM
-- expect: geocode.y -> place.lat
-- expect: geocode.x -> place.lon
CREATE TABLE geocode (place_id INTEGER, x REAL, y REAL);
CREATE TABLE place (id INTEGER, lat REAL, lon REAL);

UPDATE OR IGNORE place SET (lat, lon) = (g.y, g.x) FROM geocode AS g WHERE g.place_id = place.id;
