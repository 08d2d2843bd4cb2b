=== optimize-joins-the-files-of-chosen-partitions
CREATE TABLE t (id INT, v INT, m MAP<STRING, INT>, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.small.file.limit'='0', $TYPE);
INSERT INTO t VALUES (1, 0, NULL, 1), (2, 0, NULL, 2);
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
INSERT INTO t VALUES (3, 0, map('a', 1), 1), (4, 0, NULL, 2);
UPDATE t SET v = 1 WHERE id = 3;
OPTIMIZE t WHERE p = '1';
--~ ^[23]\|1\|
SELECT p, count(DISTINCT _hoodie_file_name), min(_hoodie_commit_time) = '$FIRST', sum(v) FROM t GROUP BY p;
--> 1|1|true|1
--> 2|2|true|0
OPTIMIZE t WHERE p = 1;
--> 0|0|0|0
OPTIMIZE t WHERE v = 1;
--! partition columns alone
OPTIMIZE t ZORDER BY p;
--! partition column
OPTIMIZE t ZORDER BY m;
--! without an order
OPTIMIZE t ZORDER BY nothing;
--! UNRESOLVED_COLUMN
EXPLAIN OPTIMIZE t;
--~ OPTIMIZE
UPDATE t SET v = 2 WHERE id = 1;
SELECT id, v FROM t WHERE v > 0;
--> 1|2
--> 3|1

=== z-order-narrows-both-columns
CREATE TABLE t (id BIGINT, x BIGINT, s STRUCT<y: STRING>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, id % 100, named_struct('y', lpad(id DIV 100, 2, '0')) FROM range(10000);
SET hoodie.parquet.max.file.size = 2000;
OPTIMIZE t ZORDER BY (x, s.y);
RESET hoodie.parquet.max.file.size;
SELECT count(*) > 4, avg(wide) < 65, avg(tall) < 65, sum(rows) FROM (SELECT max(x) - min(x) wide, int(max(s.y)) - int(min(s.y)) tall, count(*) rows FROM t GROUP BY _hoodie_file_name);
--> true|true|true|10000

=== buckets-stay-buckets
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.bucket.index.num.buckets'='2', $TYPE);
INSERT INTO t SELECT id, 0 FROM range(10);
DELETE FROM t WHERE id < 4;
OPTIMIZE t ZORDER BY v;
--! bucket index
CALL run_clustering(table => 't');
--! bucket index
VACUUM t RETAIN 0 HOURS;
MERGE INTO t USING (SELECT * FROM range(12)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 1 WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, 2);
OPTIMIZE t;
SELECT count(DISTINCT _hoodie_file_name), count(*), sum(v) FROM t;
--> 2|12|18

=== vacuum-keeps-what-it-is-told-to
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
VACUUM t RETAIN 0 HOURS;
--> 0|0|NULL|NULL
INSERT INTO t VALUES (1, 0);
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
INSERT OVERWRITE t VALUES (1, 1);
VACUUM t;
--~ ^0\|0\|\d{17}\|NULL$
VACUUM t RETAIN 1.5 HOURS DRY RUN;
--> (none)
VACUUM t RETAIN 0 HOURS DRY RUN;
--~ \.parquet\|\d+$
SELECT v FROM t VERSION AS OF $FIRST;
--> 0
VACUUM t RETAIN 0.0000001 HOURS;
--~ ^1\|\d+\|\d{17}\|NULL$
RESTORE t VERSION AS OF $FIRST;
--! HUDI_VERSION_CLEANED
SELECT v FROM t;
--> 1

=== compaction-plans
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', type='mor');
INSERT INTO t VALUES (1, 'a');
SCHEDULE COMPACTION ON t;
--> (none)
UPDATE t SET v = 'b';
CALL run_compaction(op => 'schedule', table => 't', options => 'hoodie.compact.inline.max.delta.commits=2');
--> (none)
SCHEDULE COMPACTION ON t;
--= PLAN
UPDATE t SET v = 'c';
DESCRIBE HISTORY t LIMIT 1;
--= DURING
SHOW COMPACTION ON t;
--~ ^\d{17}\|1\|REQUESTED$
RUN COMPACTION ON t AT 1;
--! no compaction 1 is pending
RUN COMPACTION ON t AT $PLAN;
--~ \|1\|COMPLETED$
UPDATE t SET v = 'd';
SELECT v FROM hudi_query('t', 'read_optimized');
--> b
SELECT v FROM t VERSION AS OF $DURING;
--> c
CALL run_compaction('run', 't');
--~ COMPLETED
SELECT v FROM hudi_query('t', 'read_optimized');
--> d
CREATE TABLE cow (id INT) USING hudi;
RUN COMPACTION ON cow;
--! only a merge-on-read table

=== indexes-are-made-and-dropped
CREATE TABLE t (id INT, city STRING, day STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'Oslo', 'mo', 'x'), (1, 'Rome', 'tu', 'y');
CREATE INDEX by_city ON t (city);
--! needs the record index
CREATE INDEX record_index ON t (id);
--! more than once.*isPartitioned
UPDATE t SET id = 2 WHERE p = 'y';
CREATE INDEX record_index ON t (id);
CREATE INDEX by_city ON t (City);
CREATE INDEX by_city ON t (day);
--! HUDI_INDEX_EXISTS
CREATE INDEX IF NOT EXISTS by_city ON t (day);
CREATE INDEX up ON t USING column_stats (day) OPTIONS (expr = 'upper');
CREATE INDEX bad ON t USING column_stats (day) OPTIONS (exp = 'upper');
--! no option exp
INSERT INTO t VALUES (3, 'Bern', 'we', 'x');
REFRESH INDEX by_city ON t;
OPTIMIZE t ZORDER BY city;
DELETE FROM t WHERE id = 1;
SHOW INDEXES IN t;
--> column_stats|column_stats|
--> expr_index_up|column_stats|day
--> partition_stats|partition_stats|
--> record_index|record_index|
--> secondary_index_by_city|secondary_index|city
SELECT key FROM hudi_metadata('t') WHERE type = 7;
--> Bern$3
--> Rome$2
SELECT count(*) FROM hudi_metadata('t') m JOIN t ON m.key = t.id AND m.type = 5 AND m.recordIndexMetadata.partitionName = concat('p=', p);
--> 2
DROP INDEX record_index ON t;
--! relies on it
DROP INDEX by_city ON t;
DROP INDEX by_city ON t;
--! HUDI_INDEX_NOT_FOUND
DROP INDEX IF EXISTS by_city ON t;
DROP INDEX record_index ON t;
DROP INDEX up ON t;
INSERT INTO t VALUES (4, 'Riga', 'th', 'x');
SHOW INDEXES IN t;
--> column_stats|column_stats|
--> partition_stats|partition_stats|

=== arguments-are-checked
CREATE TABLE t (id INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'x'), (2, 'y');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
CALL system.SHOW_COMMITS('t', LIMIT => '1');
--~ \d{17}
CALL show_commits('t', 1, 2);
--! at most 2 arguments
CALL show_commits(limit => 1);
--! table is required
CALL show_commits('t', table => 't');
--! given twice
CALL show_commits('t', 1.5);
--! not of type INT
CALL show_commits('missing');
--! missing. cannot be found
CALL no_such_thing();
--! HUDI_PROCEDURE_NOT_FOUND
CALL run_clean(table => 't', options => 'hoodie.metadata.enable=false');
--! cannot set hoodie.metadata.enable
CALL drop_partition('t', 'p=w');
--! no partition with the path p=w
CALL drop_partition('t', 'p=x');
SELECT id FROM t;
--> 2
CALL rollback_to_instant('t', '$FIRST');
--! only the latest commit
CALL truncate_table('t');
DESCRIBE HISTORY t LIMIT 1;
--= LAST
CALL rollback_to_instant('t', '$LAST');
--> true
SELECT id FROM t;
--> 2
CHECK TABLE t;
--~ \A(\w+\|ok\|.*\n?){10}\Z

=== an-index-on-version-6-is-the-statistics-of-its-column
CREATE TABLE t (id INT, city STRING, n INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.write.table.version'='6', $TYPE);
INSERT INTO t VALUES (1, 'Oslo', 1), (2, 'Rome', 2);
CREATE INDEX by_city ON t USING secondary_index (city);
--! version 8
CREATE INDEX by_city ON t (City);
CREATE INDEX by_n ON t (n);
CREATE INDEX by_city ON t (n);
--! HUDI_INDEX_EXISTS
UPDATE t SET city = 'Bern' WHERE id = 1;
REFRESH INDEX by_city ON t;
SELECT count(*) > 0 FROM hudi_metadata('t') WHERE ColumnStatsMetadata.columnName = 'city';
--> true
SELECT id FROM t WHERE city = 'Bern';
--> 1
ALTER TABLE t DROP COLUMN city;
--! by_city needs it
DROP INDEX by_n ON t;
SHOW INDEXES FROM t;
--> column_stats|column_stats|
--> column_stats_by_city|column_stats|city
DROP INDEX column_stats ON t;
CREATE INDEX by_n ON t (n);
SHOW INDEXES FROM t;
--> column_stats|column_stats|
--> column_stats_by_n|column_stats|n
--? city = 'Bern'

=== indexes-of-an-empty-table
CREATE TABLE t (id INT, city STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE INDEX record_index ON t (id);
CREATE INDEX by_city ON t (city);
INSERT INTO t VALUES (1, 'Oslo');
SELECT key FROM hudi_metadata('t') WHERE type = 7;
--> Oslo$1

=== a-record-index-makes-keys-unique-in-the-table
CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, id % 2 AS p FROM range(4);
CREATE INDEX record_index ON t (id);
INSERT INTO t VALUES (1, 0);
--! HUDI_DUPLICATE_KEY
SET hoodie.spark.sql.insert.into.operation=bulk_insert;
INSERT INTO t VALUES (1, 1);
--! HUDI_DUPLICATE_KEY
RESET hoodie.spark.sql.insert.into.operation;
EXPLAIN SELECT * FROM t WHERE id = 2;
--~ files: 1,
DROP INDEX record_index ON t;
INSERT INTO t VALUES (1, 0);
--> 1|0|0|1|0

=== daily-procedures
CREATE TABLE t (id INT, v INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
CALL create_savepoint('t');
--! has no commits
INSERT INTO t VALUES (1, 0, 'x'), (2, 0, 'y');
CALL show_commits('t');
--= FIRST
CALL create_savepoint('t');
--> true
CALL create_savepoint('t', '$FIRST');
--> false
UPDATE t SET v = 1;
CALL rollback_to_savepoint('t');
--> true
CALL delete_savepoint('t', '$FIRST,1');
--! no savepoint 1
CALL show_savepoints('t');
--~ \A\d{17}\z
CALL delete_savepoint('t');
--> true
CALL show_timeline('t', filter => "regexp_like(action, '^(delta)?commit$') AND instant_time <= '$FIRST'");
--~ \A\d{17}\|[^\n]*\|ACTIVE\|NULL\z
CALL show_timeline('t', filter => 'actoin = 1');
--! actoin
CALL run_clustering('t', order => 'nothing');
--! nothing
CALL run_clustering('t', predicate => 'v = 1');
--! partition columns alone
CALL run_clustering('t', order => 'v', order_strategy => 'spiral');
--! not linear, z-order or hilbert
CALL run_clustering('t', predicate => "p = 'w'");
--> (none)
CALL run_clustering('t', order => 'v,id', predicate => "p = 'y'", show_involved_partition => true);
--~ \A\d{17}\|1\|COMPLETED\|p=y\z
UPDATE t SET v = 2;
CALL show_commits('t', 1);
--= LAST
CALL rollback_to_instant('t', '$LAST');
--> true
CALL show_timeline('t', filter => "rollback_info = 'Rolled back: $LAST'");
--~ rollback\|COMPLETED
UPDATE t SET v = v + 3;
CALL run_clean('t', retain_commits => 0);
--! retain_commits
CALL run_clean('t', options => 'hoodie.cleaner.fileversions.retained=1');
--~ \A\d{17}\|\d+\|[1-9]
CALL create_savepoint('t', '$FIRST');
--! HUDI_VERSION_CLEANED
CALL downgrade_table('t', 'SIX');
--> true
CALL run_clustering('t', selected_partitions => 'p=x');
--~ COMPLETED
CALL upgrade_table('t', 'NINE');
--> true
CALL delete_metadata_table('t');
CALL create_metadata_table('t');
CALL help('run_clean');
--~ schedule_in_line BOOLEAN = true
CALL run_bootstrap();
--! HUDI_PROCEDURE_UNSUPPORTED
SELECT * FROM t;
--> 1|3|x
--> 2|3|y

=== the-archive-keeps-cleans-and-rollbacks
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.write.table.version'='6', 'hoodie.metadata.enable'='false', $TYPE);
INSERT INTO t VALUES (1, 0);
INSERT OVERWRITE t VALUES (1, 1);
CALL show_commits('t', 1);
--= UNDONE
CALL rollback_to_instant('t', '$UNDONE');
INSERT OVERWRITE t VALUES (1, 2);
CALL run_clean('t', file_versions_retained => 1);
--= CLEAN
INSERT OVERWRITE t VALUES (1, 3);
CALL run_clean('t', file_versions_retained => 1);
INSERT OVERWRITE t VALUES (1, 4);
CALL show_commits('t', 1);
--= AGAIN
CALL rollback_to_instant('t', '$AGAIN');
INSERT OVERWRITE t VALUES (1, 4);
CALL show_commits('t', 1);
--= AGAIN
CALL rollback_to_instant('t', '$AGAIN');
INSERT OVERWRITE t VALUES (1, 4);
CALL show_commits('t', 1);
--= AGAIN
CALL rollback_to_instant('t', '$AGAIN');
INSERT OVERWRITE t VALUES (1, 5);
CALL run_clean('t', file_versions_retained => 1);
INSERT OVERWRITE t VALUES (1, 6);
CALL run_clean('t', file_versions_retained => 1);
INSERT OVERWRITE t VALUES (1, 7);
CALL run_clean('t', file_versions_retained => 1);
CALL archive_commits('t', min_commits => 2, max_commits => 3, retain_commits => 1);
CALL show_cleans('t', filter => "clean_time = '$CLEAN'");
--> (none)
CALL show_cleans_metadata('t', showArchived => true, filter => "clean_time = '$CLEAN'");
--~ KEEP_LATEST_FILE_VERSIONS\|1\|1\|0
CALL show_clean_plans('t', showArchived => true, filter => "plan_time = '$CLEAN'");
--~ COMPLETED\|clean\|NULL
CALL show_timeline('t', showArchived => true, filter => "rollback_info = 'Rolled back: $UNDONE'");
--~ ARCHIVED

=== clustering-needs-no-meta-fields
CREATE TABLE t (id INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.populate.meta.fields'='false', 'hoodie.parquet.small.file.limit'='0', $TYPE);
INSERT INTO t VALUES (2, 'x'), (3, 'y');
INSERT INTO t VALUES (1, 'x');
CALL run_clustering('t', order => 'id');
--~ \|2\|COMPLETED
SELECT * FROM t;
--> 1|x
--> 2|x
--> 3|y

=== a-rename-runs-planned-clusterings-first
CREATE TABLE t (id INT, a INT, b STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10, 'x'), (2, 20, 'y');
CALL run_clustering('t', op => 'schedule', order => 'a');
ALTER TABLE t RENAME COLUMN a TO c;
ALTER TABLE t DROP COLUMN b;
ALTER TABLE t ADD COLUMN b STRING;
CALL run_clustering('t', op => 'execute');
--> (none)
CALL show_clustering('t');
--~ COMPLETED
SELECT * FROM t;
--> 1|10|NULL
--> 2|20|NULL
--? c = 20
