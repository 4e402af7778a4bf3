-- dialect: postgres
-- about: a generated column comes from its neighbours
-- expect: shop.box.width -> shop.box.area
-- expect: shop.box.height -> shop.box.area
CREATE TABLE shop.box (
    id int GENERATED ALWAYS AS IDENTITY,
    width numeric,
    height numeric,
    depth numeric,
    area numeric GENERATED ALWAYS AS (width * height) STORED
);
