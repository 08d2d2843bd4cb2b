# Partition transforms and CLUSTER BY, with the other statements.
=== every-transform-is-spelled-as-documented hudi
CREATE TABLE t (i TINYINT, l BIGINT, n DECIMAL(3, 2), w DECIMAL(30, 2), s STRUCT<code: STRING>, at TIMESTAMP_NTZ, l_trunc INT) USING hudi
PARTITIONED BY (year(at), MONTHS(at), truncate(i, 10), truncate(100, l), truncate(50, n), truncate(s.code, 2), bucket(l, 7), bucket(5, s.code), bucket(9, w))
TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (-128, -1, -9.99, 12.5, struct('é/x'), TIMESTAMP_NTZ'1969-12-31 23:59:59', 0), (NULL, NULL, 1.26, NULL, struct(''), NULL, 1);
SELECT regexp_replace(_hoodie_partition_path, '/l_bucket.*', '') FROM t WHERE l_trunc = 0;
--> at_year=1969/at_month=1969-12/i_trunc=-130/l_trunc_=-100/n_trunc=-9.99/s_code_trunc=é%2F
SELECT endswith(_hoodie_partition_path, concat('l_bucket=', pmod(hash(l), 7), '/s_code_bucket=', pmod(hash(s.code), 5), '/w_bucket=', pmod(hash(w), 9))) FROM t WHERE l = -1;
--> true
SELECT l_trunc, n FROM t WHERE s.code = '' AND n > 1.25 AND at IS NULL;
--> 1|1.26
SHOW CREATE TABLE t;
--~ PARTITIONED BY \(years\(at\), months\(at\), truncate\(10, i\), .* truncate\(2, s.code\), bucket\(7, l\)

=== a-hidden-partition-outlasts-other-statements hudi
CREATE TABLE t USING hudi PARTITIONED BY (days(ts)) LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='id', $TYPE)
AS SELECT id, TIMESTAMP'2026-03-01 10:00:00' + make_dt_interval(CAST(id AS INT)) AS ts FROM range(3);
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
DESCRIBE t;
--~ days\(ts\)
SELECT ts_day FROM t;
--! UNRESOLVED_COLUMN
ALTER TABLE t RENAME COLUMN ts TO at;
--! partitioned by it
ALTER TABLE t ADD COLUMN ts_day DATE;
--! hidden partition column
ALTER TABLE t ADD COLUMN v STRING;
MERGE INTO t USING (SELECT 0 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET ts = ts + INTERVAL 2 DAYS, v = 'moved';
DESCRIBE HISTORY t LIMIT 1;
--= MOVE
SELECT _change_type, id, v FROM table_changes('t', '$MOVE');
--> update_preimage|0|NULL
--> update_postimage|0|moved
REVERT COMMIT $MOVE ON t;
ALTER TABLE t RENAME COLUMN v TO w;
DELETE FROM t WHERE ts < '2026-03-02';
ALTER TABLE t DROP PARTITION (ts_day = '2026-03-03');
SHOW PARTITIONS t;
--> ts_day=2026-03-02
RESTORE t TO VERSION AS OF $FIRST;
DROP TABLE t;
CREATE TABLE t USING hudi PARTITIONED BY (months(ts)) LOCATION '$DIR/t';
--! partitioning \[months\(ts\)\], the table \[days\(ts\)\]
CREATE TABLE t USING hudi LOCATION '$DIR/t';
INSERT INTO hudi.`$DIR/t` VALUES (1, NULL);
--! HUDI_DUPLICATE_KEY
SELECT * FROM t WHERE ts > '2026-03-02';
--> 1|2026-03-02 10:00:00
--> 2|2026-03-03 10:00:00
CREATE OR REPLACE TABLE t USING hudi PARTITIONED BY (day(ts)) TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 7L AS id, DATE'2026-05-05' AS ts;
SHOW PARTITIONS t;
--> ts_day=2026-05-05

=== replace-changes-the-transform hudi
CREATE TABLE t (id INT, d DATE) USING hudi PARTITIONED BY (years(d)) CLUSTERED BY (id) INTO 2 BUCKETS TBLPROPERTIES (primaryKey='id', orderingFields='d', $TYPE);
INSERT INTO t VALUES (1, DATE'2025-03-01');
INSERT INTO t VALUES (1, DATE'2026-03-01');
DESCRIBE HISTORY t LIMIT 1;
--= BEFORE
CREATE TABLE u LIKE t;
SHOW CREATE TABLE u;
--~ PARTITIONED BY \(years\(d\)\)
CREATE OR REPLACE TABLE t USING hudi PARTITIONED BY (bucket(1, id)) AS SELECT * FROM t;
SHOW PARTITIONS t;
--> id_bucket=0
RESTORE t TO VERSION AS OF $BEFORE;
SELECT _hoodie_partition_path, * FROM t;
--> d_year=2026|1|2026-03-01

=== a-merger-and-change-data-take-a-hidden-partition hudi
CREATE TABLE t (id INT, ts TIMESTAMP, a STRING, b STRING) USING hudi PARTITIONED BY (days(ts))
TBLPROPERTIES (primaryKey='id', orderingFields='ts', payloadClass='org.apache.hudi.common.model.PartialUpdateAvroPayload', 'hoodie.table.cdc.enabled'='true', $TYPE);
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-01 10:00:00', 'a', NULL), (2, TIMESTAMP'2026-03-01 10:00:00', 'a', NULL);
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-01 11:00:00', NULL, 'b'), (2, TIMESTAMP'2026-03-02 11:00:00', NULL, 'b');
SELECT _hoodie_partition_path, id, a, b FROM t;
--> ts_day=2026-03-01|1|a|b
--> ts_day=2026-03-02|2|a|b
SELECT op, get_json_object(after, '$.b') FROM hudi_table_changes('t', 'cdc', 'earliest') WHERE op = 'u';
--> u|b

=== a-row-moves-to-the-file-of-its-twin hudi
CREATE TABLE t (id INT, d DATE, v INT) USING hudi PARTITIONED BY (days(d)) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, DATE'2026-03-01', 1);
SET hoodie.spark.sql.insert.into.operation=insert;
INSERT INTO t VALUES (1, DATE'2026-03-02', 2);
RESET hoodie.spark.sql.insert.into.operation;
MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET d = DATE'2026-03-01';
UPDATE t SET v = 3 WHERE v = 2;
SELECT * FROM t;
--> 1|2026-03-01|1
--> 1|2026-03-01|3

=== a-nested-field-gets-statistics-from-cluster-by hudi
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.small.file.limit'='0', $TYPE) AS SELECT 1 AS id, named_struct('n', 1) AS s;
ALTER TABLE t CLUSTER BY (s.n);
INSERT INTO t VALUES (2, named_struct('n', 2));
EXPLAIN SELECT * FROM t WHERE s.n = 1;
--~ skipped by statistics: 1
CREATE TABLE u USING hudi CLUSTER BY (s.n) AS SELECT * FROM t;
SHOW TBLPROPERTIES u ('clusteringColumns');
--> clusteringColumns|[["s","n"]]
SELECT id FROM t WHERE s.n < 3;
--> 1
--> 2
--? s.n = 1

=== optimize-reads-the-ranges-that-statistics-lack hudi
CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES ('hoodie.parquet.max.file.size'='100000', $TYPE)
AS SELECT id, md5(string(id)) AS v, if(id % 99 = 0, NULL, pmod(hash(id), 500) / 2D) AS x, id % 2 AS p FROM range(0, 30000, 1, 2);
ALTER TABLE t CLUSTER BY (x);
DELETE FROM t WHERE id = 1;
OPTIMIZE t;
SELECT count(DISTINCT _hoodie_file_name) >= 4, count(*) FROM t;
--> true|29999
SELECT count(DISTINCT _hoodie_file_name) FROM t WHERE x = 100;
--> 2
OPTIMIZE t;
--> 0|0|0|0

=== hidden-partitions-take-partial-logs-and-a-record-index hudi
CREATE TABLE t (id INT, ts TIMESTAMP, v INT) USING hudi PARTITIONED BY (days(ts)) TBLPROPERTIES (primaryKey='id', 'hoodie.spark.sql.merge.into.partial.updates'='true', $TYPE);
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-01 10:00:00', 1), (2, TIMESTAMP'2026-03-02 10:00:00', 2);
UPDATE t SET v = 5 WHERE id = 1;
UPDATE t SET ts = ts + INTERVAL 1 HOUR;
SELECT count(*), min(ts), max(id) FROM t WHERE ts >= '2026-03-02';
--> 1|2026-03-02 11:00:00|2
SELECT id FROM t WHERE ts >= '2026-03-02' LIMIT 1;
--> 2
CREATE INDEX record_index ON t (id);
MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET ts = ts + INTERVAL 5 DAYS;
SELECT * FROM t WHERE id = 1;
--> 1|2026-03-06 11:00:00|5
TRUNCATE TABLE t PARTITION (ts_day = '2026-03-02');
INSERT INTO t REPLACE WHERE ts >= '2026-03-06' AND ts < '2026-03-07' SELECT 1, TIMESTAMP'2026-03-06 01:00:00', 9;
SELECT * FROM t;
--> 1|2026-03-06 01:00:00|9
DESCRIBE EXTENDED t;
--~ days\(ts\)
VACUUM t RETAIN 0 HOURS;
--? ts > '2026-03-05'
