-- dialect: hive
-- about: FROM first, then several inserts
-- expect: ods.view_log.url -> dw.page.address
-- expect: ods.view_log.uid -> dw.visitor.id
-- expect: ods.view_log.secs -> dw.visitor.total
CREATE TABLE ods.view_log (uid BIGINT, url STRING, secs INT);
CREATE TABLE dw.page (address STRING);
CREATE TABLE dw.visitor (id BIGINT, total BIGINT) PARTITIONED BY (dt STRING);

FROM ods.view_log v
INSERT OVERWRITE TABLE dw.page SELECT DISTINCT v.url WHERE v.secs > 0
INSERT INTO TABLE dw.visitor PARTITION (dt = '2024-03-01') SELECT v.uid, sum(v.secs) GROUP BY v.uid;
