# What only Spark 4 can say. Each thing works, or is refused by name.
=== definitions-that-hudi-cannot-keep hudi
CREATE TABLE u (id INT, v STRING COLLATE UTF8_LCASE) USING hudi;
--! NOT_STORABLE.*column v: it has no collations
CREATE TABLE u (id INT, m MAP<STRING COLLATE UNICODE, INT>) USING hudi;
--! NOT_STORABLE.*column m: it has no collations
CREATE TABLE u USING hudi AS SELECT array('a' COLLATE UTF8_LCASE) AS v;
--! NOT_STORABLE.*column v: it has no collations
SET spark.sql.collation.objectLevel.enabled=true;
CREATE TABLE u (id INT) USING hudi DEFAULT COLLATION UTF8_LCASE;
--! HUDI_UNSUPPORTED_OPERATION.*DEFAULT COLLATION
SHOW TABLES;
--> (none)
CREATE TABLE t (id INT, v STRING COLLATE UTF8_BINARY) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1, 'long text');
ALTER TABLE t DEFAULT COLLATION UTF8_LCASE;
--! HUDI_UNSUPPORTED_OPERATION.*DEFAULT COLLATION
ALTER TABLE t SET TBLPROPERTIES ('collation' = 'UTF8_LCASE');
--! collation
ALTER TABLE t ALTER COLUMN v TYPE STRING COLLATE UTF8_LCASE;
--! Cannot change column v from STRING( COLLATE UTF8_BINARY)? to STRING COLLATE
ALTER TABLE t ALTER COLUMN v TYPE VARCHAR(2);
--! change.*column.*\bv\b
ALTER TABLE t ALTER COLUMN id SET NOT NULL, v TYPE VARCHAR(2);
--! change.*column.*\bv\b
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, 'a' COLLATE UNICODE AS w) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
--! NOT_STORABLE.*collations

=== collations-in-statements
CREATE TABLE t (k STRING, n INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='k', 'hoodie.parquet.small.file.limit'='0', $TYPE);
INSERT INTO t VALUES ('Apple', 0, 'EU'), ('Berry', 0, 'EU');
INSERT INTO t SELECT 'cherry' COLLATE UTF8_LCASE, 0, 'us' COLLATE UNICODE;
SELECT k FROM t WHERE k COLLATE UTF8_LCASE = 'aPPLE' AND p COLLATE UTF8_LCASE = 'eu';
--> Apple
SELECT k FROM t WHERE k > 'b' COLLATE UTF8_LCASE;
--> Berry
--> cherry
UPDATE t SET n = 1 WHERE k IN ('CHERRY' COLLATE UTF8_LCASE, 'x');
--> 1|1|0|0|0
MERGE INTO t USING (SELECT * FROM VALUES ('apple', 'eu'), ('date', 'eu') AS s(k, p)) s ON t.k = s.k COLLATE UTF8_LCASE AND t.p COLLATE UTF8_LCASE = s.p
WHEN MATCHED THEN UPDATE SET n = 2 WHEN NOT MATCHED THEN INSERT (k, n, p) VALUES (s.k COLLATE UTF8_LCASE, 3, s.p);
--> 2|1|0|1|0
SET spark.sql.autoBroadcastJoinThreshold=-1;
MERGE INTO t USING (SELECT 'BERRY' AS k, 'EU' AS p) s ON t.k COLLATE UTF8_LCASE = s.k AND t.p = s.p WHEN MATCHED THEN UPDATE SET n = 4;
SELECT * FROM t;
--> Apple|2|EU
--> Berry|4|EU
--> cherry|1|us
--> date|3|eu
DELETE FROM t WHERE p = 'Eu' COLLATE UTF8_LCASE;
--> 3|0|3|0|0

=== variants-in-a-source
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'old');
MERGE INTO t USING (SELECT parse_json(concat('{"id":', id, ',"v":"new"}')) AS doc FROM range(1, 3)) s ON t.id = variant_get(s.doc, '$.id', 'int')
WHEN MATCHED THEN UPDATE SET v = variant_get(doc, '$.v', 'string') WHEN NOT MATCHED THEN INSERT (id, v) VALUES (variant_get(doc, '$.id', 'int'), to_json(doc));
SELECT * FROM t;
--> 1|new
--> 2|{"id":2,"v":"new"}

=== between-prunes-as-two-comparisons hudi
CREATE TABLE t (id INT, v INT, day DATE) USING hudi PARTITIONED BY (day) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, 0, date_add(DATE '2025-01-01', CAST(id DIV 10 AS INT)) FROM range(50);
UPDATE t SET v = 1 WHERE id BETWEEN 12 AND 14;
--> 3|3|0|0|0
DESCRIBE HISTORY t LIMIT 1;
--~ "files_pruned":"?4\b
DELETE FROM t WHERE day BETWEEN '2025-01-03' AND '2025-01-04';
--> 20|0|20|0|0
DESCRIBE HISTORY t LIMIT 1;
--~ "files_dropped":"?2\b
INSERT INTO t REPLACE WHERE nullif(day(day), 1) NOT BETWEEN 1 AND 4 SELECT 99, 9, DATE '2025-01-05';
DESCRIBE HISTORY t LIMIT 1;
--~ "files_dropped":"?1\b
MERGE INTO t USING (SELECT 0 AS low, 1 AS high) s ON t.id BETWEEN s.low AND s.high AND t.day BETWEEN '2025-01-01' AND '2025-01-01'
WHEN MATCHED AND rand() BETWEEN 0 AND 1 THEN UPDATE SET v = nullif(t.id, 0);
DELETE FROM t WHERE (SELECT max(id) FROM t) BETWEEN id + 80 AND id + 84;
SELECT count(*), count(v), sum(v) FROM t;
--> 16|15|13

=== variables hudi
DECLARE lim INT DEFAULT 2;
DECLARE v STRING DEFAULT 'variable';
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, 'old' FROM range(lim + 2);
UPDATE t SET v = concat(v, '!') WHERE id = lim;
DELETE FROM t WHERE id > lim;
MERGE INTO t USING (SELECT * FROM range(5)) s ON t.id = s.id AND t.id <= lim
WHEN MATCHED AND s.id < lim - 1 THEN UPDATE SET v = session.v WHEN NOT MATCHED AND s.id = lim * 2 THEN INSERT (id, v) VALUES (s.id, lim);
SELECT * FROM t;
--> 0|variable
--> 1|old
--> 2|old!
--> 4|2
UPDATE t SET lim = 1;
--! lim
ALTER TABLE t ADD CONSTRAINT small CHECK (id < lim * 10);
--! INVALID_CONSTRAINT.*variable
ALTER TABLE t ADD CONSTRAINT named CHECK (v IS NOT NULL AND id BETWEEN 0 AND 9);
ALTER TABLE t DROP COLUMN v;
--! constraint named
INSERT INTO t VALUES (10, 'x');
--! CHECK_VIOLATION
DECLARE name STRING DEFAULT 't';
CALL show_commits(table => name, limit => lim);
--~ \A\d{17}\|.*\n\d{17}\|.*\z

=== functions-defined-in-sql hudi
CREATE TEMPORARY FUNCTION twice(x INT) RETURNS INT RETURN x * 2;
CREATE TEMPORARY FUNCTION most() RETURNS INT RETURN 100;
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT CAST(id AS INT), twice(CAST(id AS INT)) FROM range(4);
MERGE INTO t USING (SELECT twice(1) AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE;
UPDATE t SET v = (SELECT most()) WHERE id IN (SELECT twice(0));
SELECT * FROM t WHERE twice(id) < 7;
--> 0|100
--> 1|2
--> 3|6
UPDATE t SET v = twice(v);
--! UNSUPPORTED_SQL_UDF_USAGE|function defined in SQL
DELETE FROM t WHERE twice(id) = 2L;
--! UNSUPPORTED_SQL_UDF_USAGE|function defined in SQL
MERGE INTO t USING (SELECT * FROM range(2)) s ON twice(t.id) = s.id WHEN MATCHED THEN DELETE;
--! UNSUPPORTED_SQL_UDF_USAGE|function defined in SQL
ALTER TABLE t ADD CONSTRAINT c CHECK (twice(id) < 100);
--! INVALID_CONSTRAINT.*user-defined function
ALTER TABLE t ADD CONSTRAINT c CHECK (id < most());
--! INVALID_CONSTRAINT.*user-defined function

=== statements-that-spark-parses-itself hudi
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
EXECUTE IMMEDIATE 'INSERT INTO t VALUES (?, ?)' USING 1, 'one';
EXECUTE IMMEDIATE 'MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, :w AS w) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *' USING 7 AS w;
SET spark.sql.scripting.enabled=true;
BEGIN DECLARE i INT DEFAULT 2; WHILE i < 4 DO INSERT INTO t VALUES (i, 'loop', i); SET i = i + 1; END WHILE; UPDATE t SET w = i WHERE id = 2; END;
BEGIN CALL create_savepoint(table => 't'); END;
CALL show_savepoints('t');
--~ \A\d{17}\z
INSERT INTO t FROM range(4, 9) |> WHERE id = 5 |> SELECT id, 'pipe' AS v, 0 AS w;
ALTER TABLE t ALTER COLUMN v COMMENT 'text', w TYPE BIGINT, id SET NOT NULL;
SHOW CREATE TABLE t;
--~ id INT NOT NULL,\s+v STRING COMMENT 'text',\s+w BIGINT
DESCRIBE HISTORY t LIMIT 1;
--~ \|ALTER COLUMN\|
SELECT * FROM t;
--> 1|one|7
--> 2|loop|4
--> 3|loop|3
--> 5|pipe|0
CALL no_such_thing();
--! HUDI_PROCEDURE_NOT_FOUND
CALL spark_catalog.system.no_such_thing();
--! HUDI_PROCEDURE_NOT_FOUND
CALL repair_orphan_files(table => 't');
--! HUDI_PROCEDURE_UNSUPPORTED.*outside its lock
CALL show_inflight_commits(table => 't');
--> (none)
DESCRIBE EXTENDED t AS JSON;
--~ "columns":\[\{"name":"id".*"name":"w".*"provider":"hudi".*"primaryKey":"id"

=== options-after-a-name hudi
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'old');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 'new';
SELECT v FROM t WITH ('versionAsOf' = '$FIRST');
--> old
SELECT * FROM t a JOIN t WITH ('as.of.instant' = '$FIRST') b USING (id);
--! use the options \[as.of.instant\]
SELECT (SELECT count(*) FROM t VERSION AS OF '$FIRST' WITH ('a' = 'b'));
--! use the options \[a\]
EXECUTE IMMEDIATE "INSERT INTO IDENTIFIER('t') WITH ('a' = 'b') VALUES (3, 'x')";
--! use the options \[a\]
INSERT INTO t WITH ('hoodie.spark.sql.insert.into.operation' = 'upsert') VALUES (2, 'x');
--! use the options \[hoodie.spark.sql.insert.into.operation\]
INSERT INTO t WITH ('a' = 'b') REPLACE WHERE id = 1 VALUES (1, 'x');
--! use the options \[a\]
INSERT OVERWRITE t WITH ('a' = 'b') VALUES (1, 'x');
--! use the options \[a\]
SELECT * FROM t;
--> 1|new

=== ansi-mode
CREATE TABLE t (id INT, v INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 0, 'text'), (2, 5, '7'), (3, 2147483647, '8');
UPDATE t SET v = 10 DIV v WHERE id < 3;
--! DIVIDE_BY_ZERO
UPDATE t SET v = v + 1;
--! ARITHMETIC_OVERFLOW
DELETE FROM t WHERE p = 7;
--! CAST_INVALID_INPUT
# What a condition guards is not evaluated for the rows that it rules out.
UPDATE t SET v = 10 DIV v WHERE v = 5;
MERGE INTO t USING (SELECT * FROM VALUES (1, 'x'), (2, '4') AS s(id, text)) s ON t.id = s.id
WHEN MATCHED AND s.text = 'x' THEN UPDATE SET v = -1 WHEN MATCHED THEN UPDATE SET v = t.v + CAST(s.text AS INT);
DELETE FROM t WHERE p <> 'text' AND CAST(p AS INT) = 8;
SELECT * FROM t;
--> 1|-1|text
--> 2|6|7

=== history-and-replace-where-spark-parses hudi
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'old');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
EXECUTE IMMEDIATE "CREATE OR REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 2 AS id, 'new' AS v";
EXECUTE IMMEDIATE "SELECT * FROM t TIMESTAMP AS OF '$FIRST'";
--> 1|old
INSERT OVERWRITE DIRECTORY '$DIR/in' USING parquet SELECT 3 AS id, 'read' AS v;
EXECUTE IMMEDIATE "INSERT INTO t SELECT * FROM read_new('parquet', map('path', '$DIR/in'))";
SELECT * FROM t;
--> 2|new
--> 3|read
SET spark.sql.scripting.enabled=true;
BEGIN REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT * FROM t TIMESTAMP AS OF '$FIRST'; END;
SELECT * FROM t;
--> 1|old

=== text-beside-a-date-in-every-condition hudi
CREATE TABLE t (id INT, day DATE) USING hudi PARTITIONED BY (day) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, DATE '2026-03-01'), (2, DATE '2026-03-02'), (3, DATE '2026-03-03');
INSERT INTO t REPLACE WHERE day = '2026-03-02' SELECT 4, DATE '2026-03-02';
UPDATE t SET day = '2026-03-04' WHERE day = '2026-03-03';
MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.id AND t.day = '2026-03-01' WHEN MATCHED AND t.day < '2026-03-02' THEN DELETE;
OPTIMIZE t WHERE day = '2026-03-02';
DELETE FROM t WHERE day > '2026-03-04';
SELECT * FROM t;
--> 3|2026-03-04
--> 4|2026-03-02

=== layout-in-a-script hudi
SET spark.sql.scripting.enabled=true;
BEGIN CREATE TABLE u (id INT, ts TIMESTAMP) USING hudi PARTITIONED BY (days(ts), bucket(1, id)) TBLPROPERTIES ($TYPE); ALTER TABLE u CLUSTER BY (id); END;
CREATE TABLE t LIKE u;
INSERT INTO t VALUES (1, TIMESTAMP'2026-03-01 10:00:00');
SHOW PARTITIONS t;
--> ts_day=2026-03-01/id_bucket=0
DESCRIBE EXTENDED t AS JSON;
--~ clustering_columns|clusteringColumns
