-- dialect: databricks
-- about: INSERT BY NAME ignores positions
-- expect: bronze.trip.dist -> silver.trip.km
-- expect: bronze.trip.fare -> silver.trip.fare
CREATE TABLE bronze.trip (fare DOUBLE, dist DOUBLE);
CREATE TABLE silver.trip (km DOUBLE, tip DOUBLE, fare DOUBLE);

INSERT INTO silver.trip BY NAME SELECT fare, dist AS km FROM bronze.trip;
