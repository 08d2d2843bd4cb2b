=== replace-keeps-history-under-the-same-key-rules
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 1 AS id;
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
ALTER TABLE t SET TBLPROPERTIES ('hoodie.index.type'='BLOOM');
CREATE OR REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 2 AS id;
SELECT id FROM t VERSION AS OF '$FIRST';
--> 1

=== the-retention-set-last-counts
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ('hoodie.cleaner.commits.retained'='2', $TYPE);
ALTER TABLE t SET TBLPROPERTIES ('hoodie.cleaner.hours.retained'='soon');
--! whole number
ALTER TABLE t SET TBLPROPERTIES ('hoodie.cleaner.hours.retained'='720');
SHOW TBLPROPERTIES t ('hoodie.clean.hours.retained');
--~ 720
SHOW TBLPROPERTIES t ('hoodie.clean.commits.retained');
--~ does not have
CALL run_clean('t', retain_commits => 1, hours_retained => 720);
--! does not count

=== calls-and-repairs-refuse-what-they-would-get-wrong
CREATE TABLE t (id INT, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
CALL truncate_table('t', partitions => NULL);
--! cannot be NULL
CALL repair_deduplicate('t', 'p=1', '');
--! outside the table
EXPLAIN EXTENDED CALL hive_sync(table => 't', password => 'hidden');
--~ hive_sync\(table, password\)
MSCK REPAIR TABLE t DROP PARTITIONS;
--! SYNC PARTITIONS
MSCK REPAIR TABLE t ADD PARTITIONS;
--! SYNC PARTITIONS
MSCK REPAIR TABLE t SYNC PARTITIONS;

=== show-create-keeps-a-key-that-looks-secret
CREATE TABLE t (url STRING) USING hudi TBLPROPERTIES (primaryKey='url', my_token='x', $TYPE);
SHOW CREATE TABLE t;
--~ 'primaryKey' = 'url',\s+'type'

=== cdc-gives-exactly-the-chosen-commits
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.table.cdc.enabled'='true', $TYPE);
INSERT INTO t VALUES (1, 0);
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 1;
SELECT op FROM hudi_table_changes('t', 'cdc', '$FIRST');
--> u
SELECT op FROM hudi_table_changes('t', 'cdc', 'earliest', '$FIRST');
--> i
SELECT count(*) FROM hudi_table_changes('t', 'cdc', '$FIRST', '$FIRST');
--> 0

=== unknown-names hudi
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES ($TYPE);
MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.nosuch WHEN MATCHED THEN DELETE;
--! UNRESOLVED_COLUMN.*nosuch
ALTER TABLE t ALTER COLUMN v TYPE VARCHAR(2);
--! change.*column.*\bv\b

=== the-retention-of-a-replace-counts hudi
CREATE TABLE t USING hudi TBLPROPERTIES ('hoodie.clean.commits.retained'='1', $TYPE) AS SELECT 1 AS id;
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
REPLACE TABLE t USING hudi TBLPROPERTIES ('hoodie.clean.hours.retained'='720', $TYPE) AS SELECT 2 AS id;
INSERT OVERWRITE t VALUES (3);
VACUUM t;
SELECT * FROM t VERSION AS OF '$FIRST';
--> 1
CREATE TABLE u (id INT) USING hudi TBLPROPERTIES ('hoodie.clean.commits.retained'='1', 'hoodie.clean.hours.retained'='720');
--! another amount of history

=== words-for-times-rule-out-no-file hudi
CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES ($TYPE) AS SELECT id, date_add(DATE '1970-01-01', CAST(id % 2 AS INT)) AS p, date_add(DATE '1970-01-01', CAST(id DIV 2 AS INT)) AS d FROM range(4);
UPDATE t SET id = -1 WHERE d IN (CAST('epoch' AS DATE)) AND id = 1;
DELETE FROM t WHERE p = 'epoch';
SELECT id FROM t;
--> -1
--> 3
