-- dialect: redshift
-- about: COPY reads from S3
-- expect-object: s3://example-lake/venue.csv -> raw.venue
-- allow: s3://example-lake/venue.csv.* -> raw.venue.*
CREATE TABLE raw.venue (id INT, name VARCHAR(80));

COPY raw.venue (id, name) FROM 's3://example-lake/venue.csv' IAM_ROLE default CSV IGNOREHEADER 1 TIMEFORMAT 'auto';
