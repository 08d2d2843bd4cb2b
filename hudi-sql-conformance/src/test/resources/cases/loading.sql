# Landing zones as they are: new columns, bad rows, and the question where a row came from.
=== a-new-column-arrives hudi
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT 1 AS id, 'x' AS note;
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS ('mergeSchema' = 'true');
SELECT * FROM t;
--> 1|x

=== bad-rows-are-set-aside-once hudi
CREATE TABLE t (id INT, qty INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
ALTER TABLE t ADD CONSTRAINT positive CHECK (qty > 0);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT * FROM VALUES (1, '5'), (2, 'several'), (3, '-1'), (NULL, '4') AS s(id, qty);
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS ('rejectsTable' = 'rejects');
--> 1|0|0|1|3
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS ('rejectsTable' = 'rejects');
SELECT * FROM t;
--> 1|5
SELECT count(*), count_if(file LIKE '%.json'), count_if(record LIKE '%several%'), count_if(error LIKE '%positive%') FROM rejects;
--> 3|3|1|1

=== copy-into-from-a-query hudi
CREATE TABLE t (id INT, cents BIGINT, origin STRING) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING csv OPTIONS (header 'true') SELECT 1 AS id, '2.50' AS `Amount (USD)`;
COPY INTO t FROM (SELECT CAST(id AS INT) AS id, CAST(CAST(`Amount (USD)` AS DECIMAL(9, 2)) * 100 AS BIGINT) AS cents, _metadata.file_path AS origin FROM '$DIR/in') FILEFORMAT = CSV;
SELECT id, cents, origin LIKE '%/in/%.csv' FROM t;
--> 1|250|true

=== files-are-chosen-by-pattern-or-by-name hudi
CREATE TABLE t (id INT, day INT) USING hudi TBLPROPERTIES ($TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in/a/day=1' USING json SELECT 1 AS id;
INSERT OVERWRITE DIRECTORY '$DIR/in/b[1]' USING json SELECT 2 AS id;
INSERT OVERWRITE DIRECTORY '$DIR/in/c' USING csv SELECT 3 AS id;
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON PATTERN = '*.json';
--! has files.*recursiveFileLookup
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON PATTERN = '{a,c}/*/part-?????-*.json';
--> 1|0|0|1|0
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON FILES = ('b[1]', 'b*');
--! has no file 'b\*'
COPY INTO t FROM '$DIR/in/a' FILEFORMAT = JSON FILES = ('../b[1]');
--! not below the path
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON PATTERN = '.*[.]json';
--! PATTERN is a glob
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON FILES = ('b[1]', './a/day=1', 'b[1]');
SELECT * FROM t;
--> 1|1
--> 2|NULL

=== rejects-that-cannot-be-kept-are-refused hudi
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE TABLE other (file STRING, line INT) USING hudi;
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json OPTIONS (ignoreNullFields 'false') SELECT * FROM VALUES (NULL, 1), (1, 1) AS s(id, n);
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON;
--! is none of the columns.*use the option 'rejectsTable'
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (ignoreUnknownColumns = true);
--! HUDI_NULL_KEY.*use the option 'rejectsTable'
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (rejectsTable = 't');
--! is the table that is loaded
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (rejectsTable = 'other');
--! needs the columns file STRING
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (rejectsTable = 'r (a INT) USING csv --');
--! is not a table's name
MERGE INTO t USING read_new('json', map('path', '$DIR/in', 'rejectsTable', 'r')) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
--! would take a rejected record for one that is gone
DRY RUN COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON COPY_OPTIONS (ignoreUnknownColumns = true, rejectsTable = 'r');
--> 1|0|0|1|1
SELECT * FROM r;
--! TABLE_OR_VIEW_NOT_FOUND
SHOW POSITIONS ON t;
--> (none)

=== other-loaders-ways-with-bad-records-lead-to-ours
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
COPY INTO t FROM '$DIR' FILEFORMAT = CSV FORMAT_OPTIONS ('badRecordsPath' = '/bad');
--! 'badRecordsPath'.*use the option 'rejectsTable'
COPY INTO t FROM '$DIR' FILEFORMAT = CSV FORMAT_OPTIONS ('mode' = 'PERMISSIVE');
--! must be FAILFAST.*use the option 'rejectsTable'
COPY INTO t FROM '$DIR' FILEFORMAT = CSV ON_ERROR = CONTINUE;
--! PARSE_SYNTAX_ERROR.*rejectsTable = 'name'
REFRESH VIEW t;
--! PARSE_SYNTAX_ERROR.*write REFRESH MATERIALIZED VIEW
