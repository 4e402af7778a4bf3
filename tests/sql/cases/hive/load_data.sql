-- dialect: hive
-- about: LOAD DATA moves a file into a partition
-- expect-object: /landing/clicks.tsv -> ods.click
-- allow: /landing/clicks.tsv.* -> ods.click.*
CREATE TABLE ods.click (url STRING) PARTITIONED BY (dt STRING);

LOAD DATA INPATH '/landing/clicks.tsv' OVERWRITE INTO TABLE ods.click PARTITION (dt = '2024-03-01');
