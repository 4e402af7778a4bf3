-- dialect: databricks
-- about: COPY INTO from a query over a path
-- expect-object: s3://example-lake/orders -> bronze.orders
-- allow: s3://example-lake/orders.* -> bronze.orders.*
CREATE TABLE bronze.orders (id BIGINT, total DOUBLE);

COPY INTO bronze.orders FROM (SELECT _c0::BIGINT AS id, _c3::DOUBLE AS total FROM 's3://example-lake/orders')
FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'false') COPY_OPTIONS ('mergeSchema' = 'true');
