# The ways in which a source meets the target, and in which files are ruled out, all give the same rows.
=== large-source-goes-to-the-files-that-cover-its-keys
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.files.openCostInBytes=1;
CREATE TABLE t (id BIGINT, v STRING, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.small.file.limit'='0', $TYPE);
INSERT INTO t SELECT id, 'old', id % 2 FROM range(100, 200);
INSERT INTO t SELECT id, 'old', id % 2 FROM range(300, 400);
INSERT INTO t SELECT id, 'old', NULL FROM range(500, 510);
MERGE INTO t USING (SELECT id, 'new' AS v, IF(id < 500, id % 2, NULL) AS p FROM range(0, 600, 5)) s ON t.id = s.id AND t.p <=> s.p
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
--> 120|42|0|78|0
SELECT v, count(*), count(DISTINCT id) FROM t GROUP BY v;
--> new|120|120
--> old|168|168
MERGE INTO t USING (SELECT id, id % 2 AS p FROM range(150, 350)) s ON t.id = s.id AND t.p = s.p AND t.v = 'old'
WHEN MATCHED THEN UPDATE SET v = 'kept' WHEN NOT MATCHED AND s.id = 251 THEN INSERT (id, v, p) VALUES (s.id, 'added', s.p) WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT v, count(*) FROM t GROUP BY v;
--> kept|80
--> added|1

=== large-source-with-a-subquery-or-repeated-keys hudi
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.files.openCostInBytes=1;
CREATE TABLE t (id BIGINT, v BIGINT, ts BIGINT) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', 'hoodie.parquet.small.file.limit'='0', $TYPE);
INSERT INTO t SELECT id, 0, 5 FROM range(50);
INSERT INTO t SELECT id, 0, 5 FROM range(50, 100);
INSERT INTO t SELECT id % 110, id, id DIV 110 * 10 FROM range(220);
--> 110|100|0|10|110
MERGE INTO t USING (SELECT id FROM range(0, 100, 2)) s ON t.id = s.id WHEN MATCHED AND t.id IN (SELECT id FROM range(0, 100, 3)) THEN DELETE;
--> 17|0|17|0|0
SELECT count(*), min(v), max(v) FROM t;
--> 93|111|219

=== rows-without-a-match-are-filtered-by-the-hash-of-their-keys hudi
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS
SELECT CAST(id AS INT) AS id, IF(id % 4 = 0, NULL, concat('k', id)) AS k, CAST(id / 4 AS DECIMAL(8, 2)) AS d, 0.0D AS zero, 0 AS v FROM range(1000);
EXPLAIN MERGE INTO t USING (SELECT id FROM range(5)) s ON t.id = s.id WHEN MATCHED THEN DELETE;
--~ hashfilter
MERGE INTO t USING (SELECT id, IF(id % 4 = 0, NULL, concat('k', id)) AS k, CAST(id / 4 AS DECIMAL(8, 2)) AS d, 0.0D AS zero FROM range(0, 1400, 7)) s
ON t.id = s.id AND t.k <=> s.k AND t.d = s.d AND t.zero = s.zero
WHEN MATCHED THEN UPDATE SET v = 1 WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, 2);
--> 200|143|0|57|0
MERGE INTO t USING (SELECT id FROM range(100, 2000)) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
--> 100|0|100|0|0

=== an-empty-source-matches-no-stored-row hudi
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, 0 AS v FROM range(10);
MERGE INTO t USING (SELECT id, 1 AS v FROM range(5) WHERE 1 = 0) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE AND t.id > 2 THEN DELETE;
--> 7|0|7|0|0

=== large-source-is-shuffled-to-many-tasks hudi
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.files.openCostInBytes=1;
SET spark.sql.files.maxPartitionBytes=1000;
CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, 0 AS v, id % 8 AS p FROM range(80);
MERGE INTO t USING (SELECT id, 1 AS v, id % 8 AS p FROM range(0, 120, 3)) s ON t.id = s.id AND t.p = s.p WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
--> 40|27|0|13|0

=== keys-are-found-by-bucket hudi
CREATE TABLE t (a STRING, b INT, v INT) USING hudi TBLPROPERTIES (primaryKey='a,b', 'hoodie.index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'='8', $TYPE);
INSERT INTO t SELECT concat('k', id % 10), id DIV 10, 0 FROM range(200);
EXPLAIN SELECT v FROM t WHERE a = 'k5' AND b = 9;
--~ files: 1,
UPDATE t SET v = 1 WHERE a IN ('k3', 'k5') AND b = 9;
--> 2|2|0|0|0
INSERT INTO t VALUES ('k5', 9, 2);
--! duplicate
SELECT a, b FROM t WHERE v = 1;
--> k3|9
--> k5|9

=== keys-are-found-by-record-index hudi
CREATE TABLE t (id BIGINT, v INT, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.index.type'='RECORD_INDEX', $TYPE);
INSERT INTO t SELECT id, 0, id % 4 FROM range(40);
EXPLAIN SELECT v FROM t WHERE id = 21;
--~ files: 1,
UPDATE t SET v = 2 WHERE id = 21;
DESCRIBE HISTORY t LIMIT 1;
--~ files_read\W+1\b
UPDATE t SET v = 1, p = 3 WHERE id = 21;
SELECT * FROM t WHERE id IN (21, 22);
--> 21|1|3
--> 22|0|2

=== queries-skip-files-and-broadcast-small-tables hudi
CREATE TABLE t (id BIGINT, name STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, concat('n', id), concat('2024-0', id DIV 10) FROM range(40);
EXPLAIN SELECT * FROM t WHERE substr(p, 7) = '2';
--~ files: 1, skipped by statistics: 0
EXPLAIN SELECT * FROM t WHERE id > 29 OR name = 'n15';
--~ files: 3, skipped by statistics: 1
EXPLAIN SELECT * FROM range(100000000) r JOIN t ON r.id = t.id;
--~ BroadcastHashJoin
UPDATE t SET name = 'z' WHERE id = 3;
SELECT id FROM t WHERE name = 'z' AND id < 5;
--> 3

=== explain-shows-the-join-and-the-scan hudi
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 1);
EXPLAIN MERGE INTO t USING (SELECT id, 2 AS v FROM range(3)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
--~ (?s)MERGE.*Join.*HudiScan files: 1
SELECT * FROM t;
--> 1|1

=== rows-too-wide-for-whole-stage-code
SET spark.sql.codegen.maxFields=2;
CREATE TABLE t (id BIGINT, name STRING, amount DECIMAL(20, 2), marks ARRAY<INT>, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, IF(id % 3 = 0, NULL, concat('n', id)), id, array(IF(id % 1000 = 0, NULL, 0)), id % 2 FROM range(10000);
UPDATE t SET marks = array(1) WHERE name IS NULL AND id > 9990;
--> 3|3|0|0|0
MERGE INTO t USING (SELECT id FROM range(9997, 10002)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET marks = array(2), amount = -t.amount;
--> 3|3|0|0|0
SELECT id, name, amount, p FROM t WHERE id % 4999 = 0 OR amount < 0;
--> 0|NULL|0.00|0
--> 4999|n4999|4999.00|1
--> 9997|n9997|-9997.00|1
--> 9998|n9998|-9998.00|0
--> 9999|NULL|-9999.00|1
SELECT count(name), sum(amount), max(id) FROM t WHERE exists(marks, mark -> mark IS NULL);
--> 6|45000.00|9000
