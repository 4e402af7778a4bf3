-- dialect: snowflake
-- about: UPDATE FROM a subquery
-- expect: raw.review.stars -> core.hotel.rating
CREATE TABLE raw.review (hotel_id INT, stars INT);
CREATE TABLE core.hotel (id INT, rating FLOAT, stars INT);

UPDATE core.hotel h SET rating = r.mean
FROM (SELECT hotel_id, AVG(stars) AS mean FROM raw.review GROUP BY ALL) r WHERE r.hotel_id = h.id;
