=== copy-into-loads-each-file-once hudi
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/one' USING csv OPTIONS (header 'true') SELECT 'a' AS V, 1 AS ID;
COPY INTO t FROM '$DIR/in' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true', 'recursiveFileLookup' = 'true');
INSERT OVERWRITE DIRECTORY '$DIR/in/two' USING csv OPTIONS (header 'true') SELECT 2 AS id, 'b' AS v;
COPY INTO t FROM '$DIR/in' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true', 'recursiveFileLookup' = 'true');
COPY INTO t FROM '$DIR/in' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true', 'recursiveFileLookup' = 'true');
SELECT * FROM t;
--> 1|a
--> 2|b

=== copy-into-refuses-a-bad-value-and-loads-nothing hudi
CREATE TABLE t (id INT, qty INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT * FROM VALUES (1, '5'), (2, 'several') AS s(id, qty);
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON;
--! several
SELECT * FROM t;
--> (none)

=== merge-from-new-files-applies-each-once hudi
CREATE TABLE t (id INT, total BIGINT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 0);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING parquet SELECT * FROM VALUES (1, 5), (1, 2) AS s(id, amount);
MERGE INTO t USING (SELECT id, sum(amount) AS amount FROM read_new('parquet', map('path', '$DIR/in')) GROUP BY id) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = t.total + s.amount;
MERGE INTO t USING (SELECT id, sum(amount) AS amount FROM read_new('parquet', map('path', '$DIR/in')) GROUP BY id) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = t.total + s.amount;
SELECT * FROM t;
--> 1|7

=== read-new-needs-a-table-to-keep-its-position hudi
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT 1 AS id;
SELECT * FROM read_new('json', map('path', '$DIR/in'));
--! only by an INSERT or MERGE
CREATE TABLE other (id BIGINT) USING parquet;
INSERT INTO other SELECT * FROM read_new('json', map('path', '$DIR/in'));
--! only by an INSERT or MERGE
COPY INTO other FROM '$DIR/in' FILEFORMAT = JSON;
--! HUDI_NOT_HUDI
CREATE TABLE t (id BIGINT) USING hudi TBLPROPERTIES ($TYPE);
COPY INTO t FROM '$DIR/in' FILEFORMAT = XML;
--! 'xml' is not a format
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON FORMAT_OPTIONS ('mode' = 'PERMISSIVE');
--! must be FAILFAST
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS ('maxFils' = '1');
--! no option 'maxFils'
COPY INTO t FROM '$DIR/nowhere' FILEFORMAT = JSON;
--! nowhere.*does not exist

=== positions-move-only-with-a-commit hudi
CREATE TABLE t (id BIGINT) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/1' USING json SELECT 1 AS id;
DRY RUN COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON;
--> 1|0|0|1|0
EXPLAIN COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON;
--~ COPY INTO
SHOW POSITIONS ON t;
--> (none)
INSERT INTO t SELECT * FROM read_new('json', map('path', '$DIR/in/1')) WHERE id < 0;
--> 0|0|0|0|0
SHOW POSITIONS ON t;
--> files|files|1 file
DESCRIBE HISTORY t LIMIT 1;
--= ONE
INSERT OVERWRITE DIRECTORY '$DIR/in/2' USING json SELECT 2 AS id;
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON;
--> 1|0|0|1|0
RESTORE t VERSION AS OF $ONE;
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON;
--> 1|0|0|1|0
RESET POSITION 'file' ON t;
--! has no position 'file'
RESET POSITION 'files' ON t;
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON COPY_OPTIONS (maxFiles = 1);
SELECT * FROM t;
--> 1
--> 2
CREATE OR REPLACE TABLE t (id BIGINT) USING hudi TBLPROPERTIES ($TYPE);
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON;
--> 2|0|0|2|0

=== one-statement-sees-one-batch hudi
CREATE TABLE t (id BIGINT, n BIGINT) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING csv OPTIONS (header 'true') SELECT * FROM VALUES (1), (2) AS s(id);
WITH s AS (SELECT * FROM read_new('csv', map('path', '$DIR/in', 'inferSchema', 'true')))
INSERT INTO t SELECT a.id, (SELECT count(*) FROM s) FROM s a JOIN s b ON a.id = b.id;
SELECT * FROM t;
--> 1|2
--> 2|2

=== typed-files-go-by-name-and-must-fit hudi
CREATE TABLE t (id INT, v VARCHAR(3) DEFAULT 'x', s STRUCT<a: INT, b: DATE>, day DATE) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/day=2024-01-01' USING parquet SELECT 'a' AS V, 1L AS ID, named_struct('B', '2024-03-04', 'A', 5.0D) AS s;
INSERT OVERWRITE DIRECTORY '$DIR/in/day=2024-01-02' USING parquet SELECT 2S AS id;
COPY INTO t FROM '$DIR/in' FILEFORMAT = PARQUET;
SELECT id, v, s.a, s.b, day FROM t;
--> 1|a|5|2024-03-04|2024-01-01
--> 2|x|NULL|NULL|2024-01-02
INSERT OVERWRITE DIRECTORY '$DIR/fraction' USING orc SELECT 1.5D AS id;
COPY INTO t FROM '$DIR/fraction' FILEFORMAT = ORC;
--! fraction/part.*column id, '1.5' does not fit INT
INSERT OVERWRITE DIRECTORY '$DIR/long' USING parquet SELECT 'long' AS v;
COPY INTO t FROM '$DIR/long' FILEFORMAT = PARQUET;
--! long/part.*'long' does not fit VARCHAR
INSERT OVERWRITE DIRECTORY '$DIR/more' USING orc SELECT 3 AS id, 'new' AS extra;
COPY INTO t FROM '$DIR/more' FILEFORMAT = ORC;
--! more/part.*'extra' is none of the columns
COPY INTO t FROM '$DIR/more' FILEFORMAT = ORC FORMAT_OPTIONS ('ignoreUnknownColumns' = 'true');
--> 1|0|0|1|0

=== a-numbered-transaction-runs-once hudi
CREATE TABLE t (id INT, total INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 0);
TRANSACTION 'job' VERSION 7 UPDATE t SET total = total + 1;
--> 1|1|0|0|0
TRANSACTION 'job' VERSION 7 UPDATE t SET total = total + 1;
--> 0|0|0|0|0
TRANSACTION 'job' VERSION 6 INSERT INTO t VALUES (2, 0);
TRANSACTION 'other' VERSION 1 WITH s AS (SELECT 1 AS id) MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET total = total + 10;
TRANSACTION 'job' VERSION 8 SELECT 1;
--! TRANSACTION takes an INSERT
SHOW POSITIONS ON t;
--> transaction:job|transaction|7
--> transaction:other|transaction|1
SELECT * FROM t;
--> 1|11

=== another-tables-changes-come-with-their-deletes hudi
CREATE TABLE src (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE TABLE t (id INT, v STRING, change STRING) USING hudi TBLPROPERTIES ($TYPE);
CREATE TEMPORARY VIEW changes AS SELECT id, v, _change_type AS change FROM read_new('hudi', map('table', 'src'));
INSERT INTO src VALUES (1, 'a'), (2, 'b'), (3, 'c');
INSERT INTO t SELECT * FROM changes;
--> 3|0|0|3|0
UPDATE src SET v = 'x' WHERE id = 1;
UPDATE src SET v = 'y' WHERE id = 1;
DELETE FROM src WHERE id = 2;
INSERT INTO src VALUES (4, 'd');
OPTIMIZE src;
INSERT OVERWRITE t SELECT * FROM changes;
INSERT INTO t SELECT * FROM changes;
SELECT * FROM t;
--> 1|y|update
--> 2|b|delete
--> 4|d|insert
TRUNCATE TABLE src;
VACUUM src RETAIN 0 HOURS;
--~ follower \w+\.t has yet to read
INSERT INTO t SELECT * FROM changes;
--> 3|0|0|3|0
DROP TABLE src;
CREATE TABLE src (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT * FROM changes;
--! HUDI_SOURCE_CHANGED.*cleaned.*deletes since then were missed

=== a-source-table-is-followed-in-steps-and-across-a-rename hudi
CREATE TABLE src (id INT) USING hudi TBLPROPERTIES ($TYPE);
CREATE TABLE t (id INT NOT NULL) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO src VALUES (1);
DESCRIBE HISTORY src LIMIT 1;
--= FIRST
INSERT INTO src VALUES (2);
INSERT INTO src VALUES (3);
MERGE INTO t USING read_new('hudi', map('table', 'src', 'startAfterVersion', '$FIRST', 'maxCommits', '1')) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT *;
INSERT INTO t SELECT id FROM read_new('hudi', map('table', 'src')) LIMIT 1;
--! past a LIMIT
ALTER TABLE src RENAME TO moved;
INSERT INTO t SELECT id FROM read_new('hudi', map('table', 'moved'));
--! has moved or is a copy
SELECT * FROM t;
--> 2

=== files-in-subfolders-are-not-passed-over-in-silence hudi
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/2026/01' USING json SELECT 1 AS id;
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON;
--! recursiveFileLookup
INSERT OVERWRITE DIRECTORY '$DIR/in/id=2' USING json SELECT 2 AS id;
INSERT INTO t SELECT * FROM read_new('json', map('path', '$DIR/in/*', 'schema', 'id INT'));
--! in/2026/01 has files.*recursiveFileLookup
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (pathGlobFilter = '*.csv');
--> 0|0|0|0|0
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (recursiveFileLookup = false);
SELECT * FROM t;
--> 2

=== a-new-row-knows-its-file hudi
CREATE TABLE t (id INT, file STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/csv/a' USING csv OPTIONS (header 'true') SELECT 1 AS id;
INSERT OVERWRITE DIRECTORY '$DIR/csv/b' USING csv OPTIONS (header 'true') SELECT 2 AS id;
INSERT OVERWRITE DIRECTORY '$DIR/json/c' USING json SELECT 3 AS id;
INSERT OVERWRITE DIRECTORY '$DIR/parquet/d' USING parquet SELECT 4 AS id;
INSERT OVERWRITE DIRECTORY '$DIR/parquet/e' USING parquet SELECT 5L AS id;
INSERT INTO t SELECT id, input_file_name() FROM read_new('csv', map('path', '$DIR/csv/*', 'schema', 'id INT'));
MERGE INTO t USING (SELECT id, input_file_name() AS file FROM read_new('json', map('path', '$DIR/json/c'))) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
INSERT INTO t SELECT id, input_file_name() FROM read_new('parquet', map('path', '$DIR/parquet/*', 'schema', 'id INT'));
SELECT id, element_at(split(file, '/'), -2) FROM t;
--> 1|a
--> 2|b
--> 3|c
--> 4|d
--> 5|e

=== new-columns-arrive-on-request hudi
CREATE TABLE t (id INT, s STRUCT<first_name: STRING>) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/1' USING json SELECT 0 AS id, 'left out' AS old;
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON COPY_OPTIONS (ignoreUnknownColumns = true);
INSERT OVERWRITE DIRECTORY '$DIR/in/2' USING json SELECT 1 AS ID, 'x' AS note, named_struct('first name', 'a', 'age', 3) AS s;
DRY RUN COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = true);
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = false);
--! 'note' is none of the columns
COPY INTO t FROM '$DIR/in/*' FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = true);
INSERT OVERWRITE DIRECTORY '$DIR/more' USING csv OPTIONS (header 'true') SELECT 2 AS id, 5 AS n;
COPY INTO t FROM '$DIR/more' FILEFORMAT = CSV FORMAT_OPTIONS (inferSchema = true) COPY_OPTIONS (mergeSchema = true);
SELECT id, s.first_name, s.age, note, n, typeof(n) FROM t;
--> 0|NULL|NULL|NULL|NULL|bigint
--> 1|a|3|x|NULL|bigint
--> 2|NULL|NULL|NULL|5|bigint
SELECT old FROM t;
--! UNRESOLVED_COLUMN

=== options-that-would-do-nothing-are-refused hudi
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ($TYPE);
COPY INTO t FROM '$DIR' FILEFORMAT = CSV FORMAT_OPTIONS (header = false, mergeSchema = true);
--! needs a header
COPY INTO t FROM '$DIR' FILEFORMAT = CSV FORMAT_OPTIONS (ignoreUnknownColumns = true, mergeSchema = true);
--! only one of
COPY INTO t FROM '$DIR' FILEFORMAT = CSV FORMAT_OPTIONS (locale = 'de');
--! decimalSeparator
COPY INTO t FROM '$DIR' FILEFORMAT = ORC FORMAT_OPTIONS (datetimeRebaseMode = 'LEGACY');
--! no option 'datetimeRebaseMode'
INSERT INTO t SELECT * FROM read_new('csv', map('path', '$DIR', 'schema', 'id INT', 'mergeSchema', 'true'));
--! only one of
INSERT INTO t SELECT id FROM read_new('hudi', map('table', 't', 'startAfterVersion', '1', 'startFromStreamer', 'true'));
--! only one of
