# Each way in which a record can be bad, and each way that it can take through a statement.
=== whatever-the-table-refuses-is-set-aside hudi
CREATE TABLE t (id STRING, v VARCHAR(3) NOT NULL, n INT CHECK (n > 0), p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES ('had', 'old', 1, 'a');
INSERT OVERWRITE DIRECTORY '$DIR/in' USING parquet SELECT /*+ COALESCE(1) */ * FROM VALUES
  ('ok', 'a', 1D, 'a'), ('long', 'four', 1D, 'a'), ('null', NULL, 1D, 'a'), ('half', 'a', 1.5D, 'a'), ('zero', 'a', 0D, 'a'),
  ('', 'a', 1D, 'a'), ('ok', 'b', 1D, 'a'), ('ok', 'c', 1D, 'b'), ('had', 'new', 1D, 'a'), ('path', 'a', 1D, '__HIVE_DEFAULT_PARTITION__'),
  ('zero', 'z', 2D, 'a') AS s(id, v, n, p);
COPY INTO t FROM '$DIR/in' FILEFORMAT = PARQUET COPY_OPTIONS (rejectsTable = 'r');
--> 3|0|0|3|8
SELECT id, v, p FROM t;
--> had|old|a
--> ok|a|a
--> ok|c|b
--> zero|z|a
SELECT line, get_json_object(record, '$.id'), split(error, ' ')[0] FROM r WHERE file LIKE 'file:%/in/part-%.parquet' AND version = (SELECT max(version) FROM (DESCRIBE HISTORY t));
--> 2|long|[HUDI_INVALID_INPUT]
--> 3|null|[HUDI_NULL_VALUE]
--> 4|half|[HUDI_INVALID_INPUT]
--> 5|zero|[HUDI_CHECK_VIOLATION]
--> 6||[HUDI_NULL_KEY]
--> 7|ok|[HUDI_DUPLICATE_KEY]
--> 9|had|[HUDI_DUPLICATE_KEY]
--> 10|path|[HUDI_INVALID_PARTITION_VALUE]
SHOW POSITIONS ON t;
--> files|files|1 file

=== a-bad-record-outranks-no-good-one hudi
CREATE TABLE t (id INT, ts INT, n INT CHECK (n > 0), serial BIGINT GENERATED ALWAYS AS IDENTITY) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING orc SELECT * FROM VALUES (1, 1, 1), (1, 2, -2), (1, 3, -3), (2, NULL, 1) AS s(id, ts, n);
COPY INTO t FROM '$DIR/in' FILEFORMAT = ORC COPY_OPTIONS (rejectsTable = '$DIR/r');
--> 1|0|0|1|3
SELECT * FROM t;
--> 1|1|1|1
SELECT record FROM hudi.`$DIR/r`;
--> {"id":1,"ts":2,"n":-2}
--> {"id":1,"ts":3,"n":-3}
--> {"id":2,"n":1}

=== a-merge-sets-aside-what-its-clauses-fail-for hudi
CREATE TABLE t (id INT, total INT CHECK (total >= 0), note VARCHAR(2), file STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10, 'a', NULL), (2, 10, 'a', NULL), (3, 10, 'a', NULL), (4, 10, 'a', NULL);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT /*+ COALESCE(1) */ * FROM VALUES
  (1, -5, 'too long for an insert'), (2, -11, 'b'), (3, 1, 'b'), (3, 2, 'b'), (4, -99, 'gone'), (5, 1, 'b'), (6, 1, 'long'), (7, -1, 'b') AS s(id, n, note);
MERGE INTO t USING (SELECT *, input_file_name() AS file FROM read_new('json', map('path', '$DIR/in', 'rejectsTable', 'r'))) s ON t.id = s.id
WHEN MATCHED AND s.note = 'gone' THEN DELETE
WHEN MATCHED THEN UPDATE SET total = t.total + s.n
WHEN NOT MATCHED THEN INSERT (id, total, note, file) VALUES (s.id, s.n, s.note, s.file);
--> 4|2|1|1|4
SELECT id, total, file LIKE '%/in/part-%.json' FROM t;
--> 1|5|NULL
--> 2|10|NULL
--> 3|11|NULL
--> 5|1|true
SELECT line, regexp_extract(error, 'CHECK|CARDINALITY|LENGTH', 0) FROM r;
--> 2|CHECK
--> 4|CARDINALITY
--> 7|LENGTH
--> 8|CHECK

=== a-row-is-followed-back-through-its-query hudi
SET spark.sql.ansi.enabled = true;
CREATE TABLE t (id INT, n BIGINT CHECK (n > 0)) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/a' USING json SELECT /*+ COALESCE(1) */ * FROM VALUES ('1', '1 2'), ('2', '3 x'), ('3', '1'), ('3', '-2'), ('y', '1'), ('skip', 'x') AS s(id, ns);
WITH words AS (SELECT id, explode(split(ns, ' ')) AS n, CAST(ns AS DATE) AS unused FROM read_new('json', map('path', '$DIR/a', 'rejectsTable', 'r')) WHERE id != 'skip')
INSERT INTO t SELECT CAST(k.id AS INT), sum(CAST(n AS INT)) FROM words JOIN range(10) k ON k.id = CAST(words.id AS INT) GROUP BY k.id;
--> 1|0|0|1|4
SELECT line, regexp_extract(error, 'CHECK|CAST', 0) FROM r;
--> 2|CAST
--> 3|CHECK
--> 4|CHECK
--> 5|CAST
INSERT OVERWRITE DIRECTORY '$DIR/b' USING json SELECT * FROM VALUES (4, 1, 4), (4, 2, -1), (4, 3, -1) AS s(id, ts, n);
INSERT OVERWRITE DIRECTORY '$DIR/c' USING json SELECT * FROM VALUES (5, 5), (5, 5), (6, 0), (6, 0) AS s(id, n);
INSERT INTO t
SELECT id, n FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ts DESC) AS place FROM read_new('json', map('path', '$DIR/b', 'rejectsTable', 'r'))) WHERE place = 1
UNION ALL SELECT DISTINCT id, n FROM read_new('json', map('path', '$DIR/c', 'rejectsTable', 'r'))
UNION ALL SELECT 7, 7;
--> 3|0|0|3|4
INSERT INTO t SELECT id, n FROM read_new('json', map('path', '$DIR/c', 'name', 'again', 'rejectsTable', 'r')) EXCEPT SELECT 5, 5;
--! 'rejectsTable' cannot follow a row back to its record through EXCEPT.*CHECK_VIOLATION
INSERT INTO t SELECT id + 10, n + 1 FROM read_new('json', map('path', '$DIR/c', 'name', 'again', 'rejectsTable', 'r')) UNION SELECT 9, 0;
--! Error: \[HUDI_CHECK_VIOLATION
INSERT OVERWRITE DIRECTORY '$DIR/d' USING json SELECT * FROM VALUES (NULL, 1), (8, 8), (8, 8) AS s(id, n);
INSERT INTO t SELECT * FROM read_new('json', map('path', '$DIR/d', 'rejectsTable', 'r')) WHERE id NOT IN (SELECT id FROM t);
--> 1|0|0|1|1
SELECT * FROM t;
--> 1|3
--> 4|4
--> 5|5
--> 7|7
--> 8|8
SELECT count(*) FROM r;
--> 9

=== the-result-of-a-query-must-fit-as-files-must hudi
CREATE TABLE t (id INT, price DECIMAL(22, 2), note STRING DEFAULT 'none') USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT * FROM VALUES ('1', 12345678901234567.89), ('2.5', 1), ('skip', 1) AS s(id, price);
COPY INTO t FROM (SELECT * FROM '$DIR/in/none*') FILEFORMAT = JSON;
--> 0|0|0|0|0
COPY INTO t FROM (SELECT * FROM '$DIR/in' f WHERE f.id IS DISTINCT FROM 'skip') FILEFORMAT = JSON;
--! in/part.*'2.5' does not fit INT.*rejectsTable
COPY INTO t FROM (SELECT id, _metadata AS origin FROM '$DIR/in') FILEFORMAT = JSON;
--! query's result: 'origin' is none of the columns
COPY INTO t FROM (SELECT *, _metadata AS origin FROM '$DIR/in' WHERE id != 'skip') FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = true, rejectsTable = 'r');
--> 1|0|0|1|1
COPY INTO t FROM (SELECT id FROM '$DIR/in') FILEFORMAT = JSON;
--> 0|0|0|0|0
INSERT OVERWRITE DIRECTORY '$DIR/typed/a b' USING parquet SELECT 2 AS id;
INSERT INTO t (id, origin) SELECT id, s._metadata FROM read_new('parquet', map('path', '$DIR/typed/a b')) s;
SELECT id, price, note FROM t WHERE origin IN (
  SELECT struct(_metadata.file_path, _metadata.file_name, _metadata.file_size, _metadata.file_modification_time) FROM json.`$DIR/in`
  UNION ALL SELECT struct(_metadata.file_path, _metadata.file_name, _metadata.file_size, _metadata.file_modification_time) FROM parquet.`$DIR/typed/a b`);
--> 1|12345678901234567.89|none
--> 2|NULL|none
CREATE TABLE other (id INT) USING parquet;
COPY INTO other FROM (SELECT id FROM '$DIR/in') FILEFORMAT = JSON;
--! HUDI_NOT_HUDI
COPY INTO t FROM (SELECT id FROM other) FILEFORMAT = JSON;
--! expected SELECT ... FROM 'path'

=== a-bad-record-keeps-no-new-column-out hudi
CREATE TABLE t (id INT, s STRUCT<x: INT>) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/lines' USING text SELECT '{"id":1,"s":{"x":1,"y":2},"Note":"a","tags":{}}\n{"ID":2,"note":"b","tags":null}\n{"id":0,"s":"text"}\n{"cut":1,';
INSERT OVERWRITE DIRECTORY '$DIR/in/array' USING text SELECT '[\n  {"id":0 "s":1},\n  {"id":3,"more":true}\n]';
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = true, rejectsTable = 'r');
--> 3|0|0|3|3
INSERT OVERWRITE DIRECTORY '$DIR/typed/p=1' USING parquet SELECT true AS id;
INSERT OVERWRITE DIRECTORY '$DIR/typed/p=2' USING parquet SELECT 4L AS id;
COPY INTO t FROM '$DIR/typed' FILEFORMAT = PARQUET COPY_OPTIONS (mergeSchema = true, rejectsTable = 'r');
--> 1|0|0|1|1
SELECT id, s.y, note, more, p FROM t;
--> 1|2|a|NULL|NULL
--> 2|NULL|b|NULL|NULL
--> 3|NULL|NULL|true|NULL
--> 4|NULL|NULL|NULL|2
SELECT cut FROM t;
--! UNRESOLVED_COLUMN

=== a-query-guesses-no-decimal-point hudi
CREATE TABLE t (id INT, price DECIMAL(9, 3)) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING text SELECT 'id;price\n1;1.234';
COPY INTO t FROM (SELECT id, price FROM '$DIR/in') FILEFORMAT = CSV;
--! may be a fraction or thousands
