=== points-in-time
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
DESCRIBE HISTORY t;
--> (none)
SELECT * FROM t VERSION AS OF 1;
--! HUDI_VERSION_NOT_FOUND.*no commits
INSERT INTO t VALUES (1, 'a');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 'b';
DESCRIBE HISTORY t;
--~ ^\d{17}\|[-\d :.]+\|UPDATE\|1\|0\|0\|\w+\|local-\d+\|.*files_read
SELECT a.v, b.v, a._hoodie_commit_time = '$FIRST' FROM t VERSION AS OF '$FIRST' a JOIN t b ON a.id = b.id;
--> a|b|true
WITH old AS (SELECT * FROM t TIMESTAMP AS OF $FIRST) SELECT v FROM old WHERE id IN (SELECT t.id FROM t FOR SYSTEM_TIME AS OF '$FIRST');
--> a
CREATE VIEW at_first AS SELECT * FROM t TIMESTAMP AS OF '$FIRST';
SELECT * FROM at_first;
--> 1|a
SELECT v FROM t TIMESTAMP AS OF current_timestamp();
--> b
SELECT v FROM t TIMESTAMP AS OF '2999-01-01';
--> b
SELECT v FROM t TIMESTAMP AS OF '2001-01-01 00:00:00';
--! HUDI_VERSION_NOT_FOUND.*earliest
SELECT v FROM t TIMESTAMP AS OF '20259999999999';
--! yyyyMMddHHmmssSSS
SELECT v FROM t VERSION AS OF 20010101000000000;
--! has no version 20010101000000000
DESCRIBE DETAIL t;
--~ ^hudi\|\w+\.t\|file:.*\|9\|\["id"\]\|\[\]\|\[\]\|\d{17}\|
CREATE TABLE plain (id INT) USING parquet;
SELECT * FROM plain TIMESTAMP AS OF '$FIRST';
--! time.?travel
DESCRIBE HISTORY plain;
--! HUDI_NOT_HUDI
DRY RUN INSERT INTO plain VALUES (1);
--! HUDI_NOT_HUDI
SELECT * FROM plain;
--> (none)

=== archived-versions-are-read-until-they-are-cleaned
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.table.cdc.enabled'='true', $TYPE);
INSERT INTO t VALUES (1, 0);
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 1;
DESCRIBE HISTORY t LIMIT 1;
--= SECOND
UPDATE t SET v = 2;
UPDATE t SET v = 3;
OPTIMIZE t;
UPDATE t SET v = 4;
UPDATE t SET v = 5;
UPDATE t SET v = 6;
CALL archive_commits(table => 't', min_commits => 2, max_commits => 3, retain_commits => 1);
SELECT count(*) FROM hudi_query_timeline('t') WHERE timestamp = '$SECOND';
--> 0
SELECT state, total_updated_records_written FROM hudi_query_timeline('t', 'true') WHERE timestamp = '$SECOND';
--> COMPLETED|1
SELECT op, get_json_object(before, '$.v'), get_json_object(after, '$.v') FROM hudi_table_changes('t', 'cdc', '$FIRST', '$SECOND');
--> u|0|1
SELECT v FROM t VERSION AS OF $SECOND;
--> 1
DESCRIBE HISTORY t;
--~ \|INSERT\|0\|0\|1\|
SELECT v FROM hudi_table_changes('t', 'latest_state', '$FIRST', '$SECOND');
--> 1
RESTORE t VERSION AS OF $FIRST;
--> 1|1|0|0|0
VACUUM t RETAIN 0 HOURS;
SELECT v FROM t VERSION AS OF $SECOND;
--! HUDI_VERSION_CLEANED.*earliest version left is \d{17}
SELECT * FROM t;
--> 1|0

=== a-savepoint-keeps-its-version
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 0), (2, 0);
DESCRIBE HISTORY t LIMIT 1;
--= SAVED
CALL create_savepoint(table => 't', commit_time => $SAVED);
--> true
UPDATE t SET v = 1;
OPTIMIZE t;
DESCRIBE HISTORY t LIMIT 1;
--= BETWEEN
DELETE FROM t WHERE id = 2;
VACUUM t RETAIN 0 HOURS;
--~ savepoint \d{17}
SELECT sum(v), count(*) FROM t VERSION AS OF $SAVED;
--> 0|2
SELECT * FROM t VERSION AS OF $BETWEEN;
--! HUDI_VERSION_CLEANED
CALL rollback_to_savepoint(table => 't', instant_time => '$SAVED');
--> true
SHOW INDEXES FROM t;
--~ column_stats
SELECT * FROM t WHERE v = 0;
--> 1|0
--> 2|0

=== changes-between-versions
CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.table.cdc.enabled'='true', $TYPE);
SELECT * FROM hudi_table_changes('t', 'latest_state', 'earliest');
--> (none)
INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'y');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 'new' WHERE id = 1;
DESCRIBE HISTORY t LIMIT 1;
--= SECOND
DELETE FROM t WHERE id = 2;
INSERT INTO t VALUES (4, 'd', 'y');
OPTIMIZE t ZORDER BY v;
SELECT id, v, c._hoodie_commit_time = '$SECOND' FROM hudi_table_changes('t', 'latest_state', '$FIRST') c;
--> 1|new|true
--> 4|d|false
SELECT id, v FROM hudi_table_changes('t', 'latest_state', 'earliest', '$FIRST') WHERE p = 'x';
--> 1|a
--> 2|b
SELECT op, get_json_object(if(op = 'd', before, after), '$.id') FROM hudi_table_changes('t', 'cdc', '$SECOND');
--> d|2
--> i|4
SELECT op FROM hudi_table_changes('t', 'cdc', '$FIRST', '$SECOND');
--> u
SELECT * FROM hudi_table_changes('t', 'latest_state', '$SECOND', '$FIRST');
--! start is after its end
SELECT * FROM hudi_table_changes('t', 'all', 'earliest');
--! neither 'latest_state' nor 'cdc'
SELECT * FROM hudi_table_changes('t');
--! it takes a table's name or path
VACUUM t RETAIN 0 HOURS;
UPDATE t SET v = 'last' WHERE id = 3;
SELECT op FROM hudi_table_changes('t', 'cdc', 'earliest');
--> u
SELECT op FROM hudi_table_changes('t', 'cdc', '$FIRST');
--! were cleaned. The earliest start

=== functions-by-name-and-path
CREATE TABLE t (id INT, v STRING) USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a');
SELECT * FROM hudi_query('$DIR/t', 'snapshot');
--> 1|a
SELECT action LIKE '%commit', state FROM hudi_query_timeline('t', 'true');
--> true|COMPLETED
SELECT count(*) FROM hudi_filesystem_view('$DIR/t');
--> 1
SELECT ColumnStatsMetadata.valueCount FROM hudi_metadata('t') WHERE ColumnStatsMetadata.columnName = 'v';
--> 1
SELECT * FROM hudi_table_changes('t', 'cdc', 'earliest');
--! hoodie.table.cdc.enabled
SELECT * FROM hudi_query('missing', 'snapshot');
--! missing. cannot be found
SELECT * FROM hudi_query('$DIR/nothing', 'snapshot');
--! HUDI_NOT_A_TABLE
DESCRIBE HISTORY '$DIR/t';
--~ INSERT
