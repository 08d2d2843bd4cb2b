# PARTITIONED BY (days(ts)) and its kin.
=== partitioned-by-days
CREATE TABLE t (id INT, ts TIMESTAMP, v STRING) USING hudi PARTITIONED BY (days(ts)) TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-01 23:59:59.999999', 'a'), (2, TIMESTAMP'2026-03-02 00:00:00', 'b'), (3, NULL, 'c'),
  (4, TIMESTAMP'1969-12-31 23:00:00', 'd');
SELECT * FROM t WHERE id = 3;
--> 3|NULL|c
SELECT id FROM t WHERE ts < TIMESTAMP'2026-03-02 00:00:00';
--> 1
--> 4
SELECT id FROM t WHERE ts != TIMESTAMP'2026-03-01 10:00:00';
--> 1
--> 2
--> 4
UPDATE t SET ts = TIMESTAMP'2026-04-01 08:00:00' WHERE id = 1;
SELECT id FROM t WHERE ts >= TIMESTAMP'2026-04-01 00:00:00';
--> 1
DELETE FROM t WHERE ts >= TIMESTAMP'2026-03-02 00:00:01' AND ts < TIMESTAMP'2026-03-03 00:00:00';
SELECT count(*) FROM t;
--> 4

=== partition-transforms-ignore-the-session-zone
CREATE TABLE t (id INT, ts TIMESTAMP) USING hudi PARTITIONED BY (days(ts)) TBLPROPERTIES ($TYPE);
SET spark.sql.session.timeZone=Asia/Tokyo;
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-02 01:00:00');
SET spark.sql.session.timeZone=America/Lima;
SELECT id FROM t WHERE CAST(ts AS DATE) = DATE'2026-03-01';
--> 1
SELECT id FROM t WHERE ts = TIMESTAMP'2026-03-01 11:00:00';
--> 1
SET spark.sql.session.timeZone=UTC;

=== partitioned-by-month-and-prefix
CREATE TABLE t (id INT, d DATE, code STRING) USING hudi PARTITIONED BY (months(d), truncate(2, code)) TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1, DATE'2026-01-31', 'abc'), (2, DATE'2026-02-01', 'abd'), (3, DATE'2026-02-28', 'a');
SELECT id FROM t WHERE d > DATE'2026-01-30' AND code LIKE 'ab%';
--> 1
--> 2
SET spark.sql.sources.partitionOverwriteMode=dynamic;
INSERT OVERWRITE t VALUES (9, DATE'2026-02-15', 'abz');
SELECT id FROM t;
--> 1
--> 3
--> 9

=== a-key-is-unique-across-hidden-partitions hudi
CREATE TABLE t (id INT, ts TIMESTAMP, v STRING) USING hudi PARTITIONED BY (days(ts)) TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-01 10:00:00', 'old');
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-05 10:00:00', 'new');
SELECT id, v FROM t;
--> 1|new

=== keys-are-unique-within-the-visible-partition hudi
CREATE TABLE t (id INT, region STRING, ts TIMESTAMP) USING hudi PARTITIONED BY (hour(ts), region) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'eu', TIMESTAMP'2026-03-01 10:00:00'), (1, 'us', TIMESTAMP'2026-03-01 10:30:00'), (2, 'eu', NULL);
INSERT INTO t VALUES (1, 'eu', TIMESTAMP'2026-03-09 10:00:00');
--! HUDI_DUPLICATE_KEY
INSERT INTO t VALUES (3, 'eu', TIMESTAMP'2026-03-09 10:00:00'), (3, 'eu', NULL);
--! HUDI_DUPLICATE_KEY
MERGE INTO t USING (SELECT 1 AS id, 'us' AS region, TIMESTAMP'2026-03-02 05:00:00' AS ts) s ON t.id = s.id AND t.ts = s.ts WHEN NOT MATCHED THEN INSERT *;
--! HUDI_DUPLICATE_KEY
UPDATE t SET ts = TIMESTAMP'2026-03-02 05:00:00' WHERE region = 'us';
SELECT _hoodie_partition_path, * FROM t;
--> ts_hour=2026-03-01-10/region=eu|1|eu|2026-03-01 10:00:00
--> ts_hour=2026-03-02-05/region=us|1|us|2026-03-02 05:00:00
--> ts_hour=__HIVE_DEFAULT_PARTITION__/region=eu|2|eu|NULL
--? ts >= TIMESTAMP'2026-03-02 00:00:00'

=== what-cannot-be-computed-is-refused hudi
CREATE TABLE u (d DATE) USING hudi PARTITIONED BY (hours(d));
--! hours\(d\).*type DATE
CREATE TABLE u (x DOUBLE) USING hudi PARTITIONED BY (bucket(x, 4));
--! bucket\(4, x\).*type DOUBLE
CREATE TABLE u (id INT) USING hudi PARTITIONED BY (bucket(0, id));
--! positive INT
CREATE TABLE u (id INT) USING hudi PARTITIONED BY (truncate(id));
--! positive INT
CREATE TABLE u (d DATE) USING hudi PARTITIONED BY (weeks(d));
--! use years, months
CREATE TABLE u (d DATE) USING hudi PARTITIONED BY (days(e));
--! no such column
CREATE TABLE u (d DATE) USING hudi PARTITIONED BY (days(d), date(D));
--! named twice
CREATE TABLE u (d DATE) USING hudi PARTITIONED BY (days(d)) TBLPROPERTIES ('hoodie.datasource.write.drop.partition.columns' = 'true');
--! cannot be combined
CREATE TABLE u (id INT) USING parquet PARTITIONED BY (bucket(id, 4));
--! number of buckets
SHOW TABLES;
--> (none)

=== clustered-by-is-no-hidden-partition hudi
CREATE TABLE u USING hudi PARTITIONED BY (bucket(1, id)) CLUSTERED BY (id) INTO 3 BUCKETS TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 1 AS id;
SHOW PARTITIONS u;
--> id_bucket=0
SHOW TBLPROPERTIES u ('hoodie.bucket.index.num.buckets');
--> hoodie.bucket.index.num.buckets|3
