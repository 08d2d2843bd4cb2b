# Corners of the row statements, where taking a statement from Spark and pruning files can go wrong.
=== functions-of-a-partition-column
CREATE TABLE t (id INT, v INT, d DATE) USING hudi PARTITIONED BY (d) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 1, DATE'2024-01-01'), (2, 2, DATE'2024-01-02'), (3, 3, NULL), (4, 4, DATE'2024-01-04');
DELETE FROM t WHERE d = to_date('2024-01-01');
UPDATE t SET v = 30 WHERE nvl(d, DATE'1970-01-01') < DATE'2000-01-01';
MERGE INTO t USING (SELECT '04' AS day) s ON right(CAST(t.d AS STRING), 2) = s.day WHEN MATCHED THEN UPDATE SET v = 40;
SELECT * FROM t;
--> 2|2|2024-01-02
--> 3|30|NULL
--> 4|40|2024-01-04

=== char-is-compared-padded
CREATE TABLE t (id INT, c CHAR(4), v INT, p CHAR(3)) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a', 0, 'x'), (2, 'b', 0, 'y'), (3, 'c', 0, 'z'), (4, 'd', 0, 'w');
UPDATE t SET v = 1 WHERE c = 'a';
DELETE FROM t WHERE p = 'y';
MERGE INTO t USING (SELECT 3 AS id) s ON t.id = s.id AND t.p IN ('z') WHEN MATCHED AND t.c = 'c' THEN UPDATE SET v = 3;
INSERT OVERWRITE t PARTITION (p = 'w') VALUES (5, 'e', 5);
SELECT id, concat(c, p, '.'), v FROM t;
--> 1|a   x  .|1
--> 3|c   z  .|3
--> 5|e   w  .|5

=== char-keys-of-two-lengths
CREATE TABLE t (k CHAR(4), v INT) USING hudi TBLPROPERTIES (primaryKey='k', $TYPE);
CREATE TABLE s (k CHAR(2), v INT) USING parquet;
INSERT INTO t VALUES ('a', 1);
INSERT INTO s VALUES ('a', 2), ('b', 2);
MERGE INTO t USING s ON t.k = s.k WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT concat(k, '.'), v FROM t;
--> a   .|2
--> b   .|2

=== a-statement-has-one-current-time
CREATE TABLE t (id INT, seen TIMESTAMP, at TIMESTAMP) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, NULL, NULL);
MERGE INTO t USING (SELECT id, now() AS seen FROM VALUES (1), (2) AS v(id)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET seen = s.seen, at = current_timestamp
WHEN NOT MATCHED THEN INSERT (id, seen, at) VALUES (s.id, s.seen, current_timestamp());
SELECT count(DISTINCT at), count_if(seen = at) FROM t;
--> 1|2

=== subqueries-in-merge-conditions
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10), (2, 20), (3, 30), (4, 40);
CREATE OR REPLACE TEMP VIEW s AS SELECT * FROM VALUES (1, 1), (2, 2), (5, 5), (6, 6) AS s(id, v);
MERGE INTO t USING s ON t.id = s.id
WHEN MATCHED AND t.v IN (SELECT min(v) FROM t) THEN DELETE
WHEN MATCHED AND EXISTS (SELECT 1 FROM t x WHERE x.id = s.id + 1) THEN UPDATE SET v = (SELECT max(x.v) FROM t x WHERE x.id = t.id + 1)
WHEN NOT MATCHED AND NOT EXISTS (SELECT 1 FROM t x WHERE x.id = s.id - 1) THEN INSERT (id, v) VALUES (s.id, (SELECT sum(y.v) FROM s y WHERE y.id = s.id))
WHEN NOT MATCHED BY SOURCE AND t.id NOT IN (SELECT id + 1 FROM s) THEN DELETE;
SELECT * FROM t;
--> 2|30
--> 3|30
--> 6|6

=== subqueries-in-on
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10), (2, 20), (3, 30);
CREATE OR REPLACE TEMP VIEW s AS SELECT * FROM VALUES (1, 1), (2, 2), (5, 5) AS s(id, v);
MERGE INTO t USING s ON t.id = s.id AND t.v > (SELECT min(v) FROM t) WHEN MATCHED THEN UPDATE SET v = 21;
MERGE INTO t USING s ON t.id = s.id AND t.id IN (SELECT id FROM s) WHEN MATCHED THEN UPDATE SET v = t.v + 1 WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
MERGE INTO t USING s ON t.id = s.id AND EXISTS (SELECT 1 FROM t x WHERE x.id = t.id) WHEN MATCHED AND s.id = 5 THEN DELETE;
MERGE INTO t USING s ON t.id = (SELECT max(x.id) FROM s x WHERE x.v = s.v) AND t.v NOT IN (SELECT x.v FROM t x WHERE x.id = t.id AND x.id = 1)
WHEN MATCHED THEN UPDATE SET v = 0 WHEN NOT MATCHED AND s.id = 5 THEN INSERT *;
MERGE INTO t USING s ON EXISTS (SELECT 1 FROM t x WHERE x.id = t.id AND x.v = s.v) WHEN MATCHED THEN DELETE;
--! both the target and the source
SELECT * FROM t;
--> 1|11
--> 2|0
--> 5|5

=== common-table-expressions
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
WITH n AS (SELECT CAST(id AS INT) AS id FROM range(4)) INSERT INTO t SELECT a.id, b.id FROM n a JOIN n b ON a.id = b.id;
WITH m AS (SELECT max(id) AS id FROM t) DELETE FROM t WHERE id IN (SELECT id FROM m);
WITH m AS (SELECT max(id) AS id FROM t) UPDATE t SET v = (SELECT id * 10 FROM m) WHERE id < (SELECT id FROM m);
CREATE VIEW w AS WITH m AS (SELECT id, v FROM t) SELECT a.id, b.v + 1 AS v FROM m a JOIN m b ON a.id = b.id;
CACHE TABLE w;
MERGE INTO t USING w ON t.id = w.id WHEN MATCHED AND t.id IN (SELECT id FROM w) THEN UPDATE SET *;
SELECT * FROM w;
--> 0|22
--> 1|22
--> 2|4
UNCACHE TABLE w;

=== random-values
CREATE TABLE t (id STRING, v DOUBLE, ts INT) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
INSERT INTO t SELECT uuid(), rand(), 1 FROM range(4);
UPDATE t SET id = uuid(), v = rand() + 1 WHERE rand() < 2;
DELETE FROM t WHERE rand() > 2;
MERGE INTO t USING (SELECT id, 2 AS ts FROM t UNION ALL SELECT 'n', 2 UNION ALL SELECT 'n', 3) s ON t.id = s.id
WHEN MATCHED AND rand() < 2 THEN UPDATE SET v = rand() + 2, ts = s.ts WHEN NOT MATCHED THEN INSERT (id, v, ts) VALUES (uuid(), 2, s.ts);
SELECT count(DISTINCT id), min(v) >= 2 FROM t;
--> 6|true

=== meta-columns-in-statements hudi
CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'y'), (3, 'c', 'z');
UPDATE t SET v = _hoodie_partition_path WHERE _hoodie_record_key = '1';
DELETE FROM t WHERE _hoodie_partition_path = 'p=y';
MERGE INTO t USING t s ON t._hoodie_record_key = s._hoodie_record_key AND s.id = 3 WHEN MATCHED THEN UPDATE SET v = s._hoodie_partition_path;
INSERT INTO t SELECT id + 10, _hoodie_record_key, p FROM t WHERE id = 1;
DELETE FROM t WHERE EXISTS (SELECT 1 FROM t x WHERE x.v = t._hoodie_record_key);
MERGE INTO t USING (SELECT id + 0, _hoodie_record_key AS k FROM t) s ON t.id = s.k AND t.id = 11 WHEN MATCHED THEN UPDATE SET v = k;
UPDATE t SET v = (SELECT max(concat(id + 1, _hoodie_record_key)) FROM t) WHERE id = 3;
SELECT * FROM t;
--> 3|43|z
--> 11|11|x

=== legacy-and-ansi
CREATE TABLE t (id INT, v INT, b TINYINT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
SET spark.sql.storeAssignmentPolicy=LEGACY;
INSERT INTO t VALUES ('1', 'x', 1), ('2', '0', 2);
UPDATE t SET b = '7' WHERE id = 1;
MERGE INTO t USING (SELECT '3' AS id, '3' AS v, '3' AS b) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
SET spark.sql.storeAssignmentPolicy=ANSI;
SET spark.sql.ansi.enabled=true;
UPDATE t SET v = 6 / v WHERE v <> 0;
UPDATE t SET v = 6 / v;
--! DIVIDE_BY_ZERO
UPDATE t SET b = b + 126;
--! overflow
SELECT * FROM t;
--> 1|NULL|7
--> 2|0|2
--> 3|2|3

=== overflow-of-a-computed-value
CREATE TABLE t (id INT, d DECIMAL(4,2), n INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10.55, 5);
UPDATE t SET d = d * 100;
--! overflow|out_of_range
UPDATE t SET n = n * 10000000000;
--! overflow
UPDATE t SET d = d / 3;
SELECT * FROM t;
--> 1|3.52|5

=== nested-and-composite-key-and-ordering hudi
CREATE TABLE t (k STRUCT<a: SMALLINT, x: STRING>, d DATE, m STRUCT<ts: DECIMAL(20,2), n: STRING>, seq TINYINT, v STRING) USING hudi TBLPROPERTIES (primaryKey='k.a,d', orderingFields='m.ts,seq', $TYPE);
INSERT INTO t VALUES ((1, 'x'), DATE'2024-01-01', (5, 'n'), 1, 'a'), ((2, 'x'), NULL, (5, 'n'), 1, 'b'), ((3, 'x'), NULL, (5, 'n'), 1, 'c');
INSERT INTO t VALUES ((1, 'y'), DATE'2024-01-01', (5, 'n'), 0, 'old'), ((2, 'y'), NULL, (5, 'n'), 2, 'new');
UPDATE t SET k.x = 'z', m.n = 'o' WHERE k.a = 3;
UPDATE t SET m.ts = NULL;
--! m.ts
UPDATE t SET v = 'd' WHERE k.a = 3;
SELECT k.a, k.x, m.n, v FROM t;
--> 1|x|n|a
--> 2|y|n|new
--> 3|z|o|d

=== merge-with-nested-event-time hudi
CREATE TABLE t (id INT, m STRUCT<ts: BIGINT, n: STRING>) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='m.ts', $TYPE);
INSERT INTO t VALUES (1, (5, 'a')), (2, (5, 'a'));
MERGE INTO t USING (SELECT id, named_struct('n', n, 'ts', ts) AS m FROM VALUES (1, 4, 'old'), (2, 7, 'new'), (2, 6, 'mid'), (3, 1, 'x'), (3, 2, 'y') AS v(id, ts, n)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT id, m.n FROM t;
--> 1|a
--> 2|new
--> 3|y

=== typed-partitions-in-other-zones
CREATE TABLE t (id TIMESTAMP, v INT, ts TIMESTAMP, p TIMESTAMP, q DECIMAL(10,8), b BOOLEAN, f FLOAT, y TINYINT) USING hudi PARTITIONED BY (p, q, b, f, y) TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
SET spark.sql.session.timeZone=Asia/Kolkata;
INSERT INTO t VALUES (timestamp_seconds(1), 1, timestamp_seconds(1), TIMESTAMP'2024-01-01 05:30:00.5', 0.00000001, true, float('NaN'), 1), (timestamp_seconds(2), 2, timestamp_seconds(1), NULL, 0, NULL, 1e10, NULL);
UPDATE t SET v = 10 WHERE p = '2024-01-01 05:30:00.5' AND q > 0;
SET spark.sql.session.timeZone=UTC;
INSERT INTO t SELECT id, v + 1, timestamp_seconds(2), p, q, b, f, y FROM t;
SELECT v, CAST(p AS STRING), q > 0, b, f, y FROM t;
--> 11|2024-01-01 00:00:00.5|true|true|NaN|1
--> 3|NULL|false|NULL|1.0E10|NULL

=== long-life-of-a-global-key hudi
CREATE TABLE t (id INT, a STRING, b STRING, ts INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', orderingFields='ts', 'hoodie.index.type'='GLOBAL_SIMPLE', $TYPE);
INSERT INTO t VALUES (1, 'a', 'b', 5, 'x'), (2, 'a', 'b', 5, 'x'), (3, 'a', 'b', 5, NULL), (4, 'a', 'b', 5, 'x');
UPDATE t SET a = NULL WHERE id = 2;
INSERT INTO t VALUES (1, 'a1', 'b1', 6, ''), (3, 'old', 'old', 1, 'x');
UPDATE t SET b = 'b2', ts = 9 WHERE id = 2;
UPDATE t SET ts = 7 WHERE id = 2;
UPDATE t SET p = 'x', ts = 0 WHERE id = 1;
INSERT OVERWRITE t PARTITION (p = NULL) VALUES (4, 'a4', 'b4', 6), (3, 'a3', 'b3', 0);
UPDATE t SET id = 3 - id WHERE id < 3;
UPDATE t SET a = 'z' WHERE id = 2;
UPDATE t SET b = NULL WHERE id = 2;
SELECT * FROM t;
--> 1|NULL|b2|7|x
--> 2|z|NULL|0|x
--> 3|a3|b3|0|NULL
--> 4|a4|b4|6|NULL

=== explain-every-statement
CREATE TABLE t (id INT, v INT, ts INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
EXPLAIN INSERT INTO t VALUES (1, 1, 1, 'a');
--~ Join|LocalTableScan
EXPLAIN FORMATTED INSERT OVERWRITE t PARTITION (p = 'a') VALUES (1, 1, 1);
--~ Join|LocalTableScan
EXPLAIN EXTENDED UPDATE t SET v = 1 WHERE id IN (SELECT id FROM t);
--~ HudiScan
INSERT INTO t VALUES (1, 1, 1, 'a');
EXPLAIN COST DELETE FROM t WHERE v = 1;
--~ HudiScan
EXPLAIN CODEGEN MERGE INTO t USING t s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *;
--~ Found
DELETE FROM t;
--> 1|0|1|0|0
MERGE INTO t USING t s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
--> 0|0|0|0|0
INSERT OVERWRITE t SELECT * FROM t;
--> 0|0|0|0|0

=== mistakes-fail-on-an-empty-table
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
UPDATE t SET v = (SELECT id, v FROM t);
--! subquery
DELETE FROM t WHERE id IN (SELECT id FROM t GROUP BY v);
--! MISSING_AGGREGATION

=== only-columns-are-assigned
CREATE TABLE t (id INT, v INT, m MAP<STRING, INT>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
UPDATE t SET m.k = 1;
--! nested|struct
UPDATE t SET current_date = 1;
--! current_date

=== views-are-not-targets
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE VIEW w AS SELECT * FROM t WHERE v > 0;
UPDATE w SET v = 1;
--! view|support
MERGE INTO w USING t ON w.id = t.id WHEN MATCHED THEN DELETE;
--! view|support
DELETE FROM w WHERE id = 1;
--! view|support

=== defaults-and-case
CREATE TABLE t (Id INT, V INT DEFAULT 7, P STRING DEFAULT 'd') USING hudi PARTITIONED BY (P) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, DEFAULT, DEFAULT), (2, 2, 'x');
INSERT INTO t PARTITION (p = 'y') (v, id) VALUES (DEFAULT, 3);
UPDATE t SET v = DEFAULT WHERE id = 2;
SET spark.sql.caseSensitive=true;
UPDATE t SET v = 1;
--! UNRESOLVED_COLUMN
MERGE INTO t USING (SELECT 1 AS Id, 8 AS V, 9 AS v, 'd' AS P) s ON t.Id = s.Id WHEN MATCHED THEN UPDATE SET *;
SELECT * FROM t;
--> 1|8|d
--> 2|7|x
--> 3|7|y

=== one-source-for-two-inserts
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE TABLE u (id INT) USING parquet;
FROM (SELECT 1 AS id) s INSERT INTO t SELECT id, id INSERT INTO t SELECT id + 1, id;
FROM (SELECT 5 AS id) s INSERT INTO t SELECT id, id INSERT INTO u SELECT id;
SELECT * FROM t;
--> 1|1
--> 2|1
--> 5|5

=== deleting-source-with-an-unrelated-column hudi
CREATE TABLE t (id INT, ts INT) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
INSERT INTO t VALUES (1, 5), (2, 5), (3, 5);
MERGE INTO t USING (SELECT * FROM VALUES (1, 'x'), (2, 'y') AS v(id, ts)) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT id FROM t;
--> 1
--> 2

=== keys-and-ordering-of-no-order hudi
CREATE TABLE a (k ARRAY<INT>, v INT) USING hudi TBLPROPERTIES (primaryKey='k', $TYPE);
--! \bk\b
CREATE TABLE b (k INT, v MAP<STRING, INT>) USING hudi TBLPROPERTIES (primaryKey='k', orderingFields='v', $TYPE);
--! \bv\b
CREATE TABLE t (k INT, v INT, o BINARY) USING hudi TBLPROPERTIES (primaryKey='k', orderingFields='o', $TYPE);
--! \bo\b

=== ordering-that-java-sees-otherwise hudi
CREATE TABLE t (k INT, v INT, o STRING, d DOUBLE) USING hudi PARTITIONED BY (k) TBLPROPERTIES (primaryKey='k', orderingFields='o,d', $TYPE);
INSERT INTO t VALUES (1, 1, '～', 0), (2, 1, 'a', 0);
INSERT INTO t VALUES (1, 2, '😀', 0), (2, 2, 'a', double('-0.0'));
SELECT k, v FROM t;
--> 1|2
--> 2|2

=== cached-source-keeps-its-time
CREATE TABLE t (id INT, at TIMESTAMP) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE OR REPLACE TEMP VIEW s AS SELECT CAST(id AS INT) AS id, now() AS at FROM range(2);
CACHE TABLE s;
INSERT INTO t SELECT * FROM s WHERE id = 0;
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
SELECT count(*), count(DISTINCT at) FROM t;
--> 2|1

=== both-zeros-are-one-key hudi
CREATE TABLE t (k DOUBLE) USING hudi TBLPROPERTIES (primaryKey='k', $TYPE);
INSERT INTO t VALUES (0.0D), (-0.0D);
--! key
