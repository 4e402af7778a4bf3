-- dialect: redshift
-- about: COPY reads from S3
-- expect-object: s3://example-lake/venue.csv -> src.venue
-- allow: s3://example-lake/venue.csv.* -> src.venue.*
CREATE TABLE src.venue (id INT, name VARCHAR(80));

COPY src.venue (id, name) FROM 's3://example-lake/venue.csv' IAM_ROLE default CSV IGNOREHEADER 1 TIMEFORMAT 'auto';
