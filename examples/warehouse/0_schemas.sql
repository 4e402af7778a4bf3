CREATE SCHEMA raw;
CREATE SCHEMA staging;
CREATE SCHEMA core;
CREATE SCHEMA audit;
CREATE SCHEMA marts;

COMMENT ON SCHEMA raw IS 'Source systems, as they arrive';
COMMENT ON SCHEMA staging IS 'One cleaned view for each raw table';
COMMENT ON SCHEMA core IS 'Dimensions and facts, in euros';
COMMENT ON SCHEMA audit IS 'Changes that finance must be able to explain';
COMMENT ON SCHEMA marts IS 'What finance, marketing and operations read';
