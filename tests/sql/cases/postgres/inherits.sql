-- dialect: postgres
-- about: a child table has its parent's columns first
-- expect: src.vehicle.reg -> fleet.truck.plate
-- expect: src.vehicle.max_kg -> fleet.truck.payload
-- expect: fleet.truck.plate -> fleet.vehicle.plate
CREATE TABLE fleet.vehicle (plate text);
CREATE TABLE fleet.truck (payload int) INHERITS (fleet.vehicle);
CREATE TABLE src.vehicle (max_kg int, reg text);

INSERT INTO fleet.truck SELECT reg, max_kg FROM src.vehicle;
