=== clone-has-the-definition-and-one-commit hudi
CREATE TABLE live (n BIGINT GENERATED ALWAYS AS IDENTITY, k STRING NOT NULL, `a b` INT DEFAULT 7 COMMENT 'odd', s STRUCT<x: INT>, m MAP<INT, STRING>,
  gone INT, ts TIMESTAMP, twice INT GENERATED ALWAYS AS (length(k) * 2), CONSTRAINT short CHECK (length(k) < 3))
USING hudi PARTITIONED BY (days(ts)) COMMENT 'the original' TBLPROPERTIES (primaryKey='k', team='blue', 'hoodie.clean.hours.retained'='5', $TYPE);
INSERT INTO live (k, s, m, gone, ts) VALUES ('a', struct(1), map(1, 'x'), 1, TIMESTAMP'2026-01-01 01:00:00'), ('b', NULL, NULL, 2, TIMESTAMP'2026-01-01 02:00:00'),
  ('c', struct(3), map(), 3, TIMESTAMP'2026-01-02 02:00:00'), ('d', struct(4), NULL, 4, TIMESTAMP'2026-01-03 02:00:00');
ALTER TABLE live RENAME COLUMN s.x TO y;
ALTER TABLE live DROP COLUMN gone;
ALTER TABLE live ADD COLUMN gone INT;
UPDATE live SET `a b` = 8 WHERE k = 'b';
DELETE FROM live WHERE k = 'd';
CREATE TABLE t DEEP CLONE live TBLPROPERTIES ('hoodie.clean.commits.retained'='3');
SELECT k, `a b`, s.y, m[1], gone, twice FROM t;
--> a|7|1|x|NULL|2
--> b|8|NULL|NULL|NULL|2
--> c|7|3|NULL|NULL|2
DESCRIBE HISTORY t;
--~ CREATE TABLE CLONE\|0\|0\|3\|.*bytes_copied":"[1-9]
--= CLONED
SELECT DISTINCT _hoodie_commit_time = '$CLONED', _hoodie_commit_seqno LIKE '$CLONED%', _hoodie_file_name LIKE '%$CLONED.parquet', _hoodie_record_key = k FROM t;
--> true|true|true|true
SHOW CREATE TABLE t;
--~ (?s)IDENTITY.*DEFAULT 7 COMMENT 'odd'.*days\(ts\).*the original.*commits.retained' = '3'.*team' = 'blue'
INSERT INTO t (k, ts) VALUES ('long', now());
--! HUDI_CHECK_VIOLATION
INSERT INTO t (k, ts) VALUES ('a', now());
--! HUDI_DUPLICATE_KEY
INSERT INTO t (k, ts) VALUES ('e', TIMESTAMP'2026-01-01 03:00:00');
SELECT n > 4 FROM t WHERE k = 'e';
--> true
SELECT k, _change_type, _commit_version = '$CLONED' FROM table_changes('t', 0);
--> a|insert|true
--> b|insert|true
--> c|insert|true
--> e|insert|false
SELECT count(*) FROM live;
--> 3
ALTER TABLE t DROP COLUMNS (`a b`, m);

=== clone-folds-logs-and-builds-indexes hudi
CREATE TABLE live USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, concat('v', id) AS v, CAST(id % 2 AS INT) AS p FROM range(0, 50000, 1, 1);
CREATE INDEX record_index ON live (id);
CREATE INDEX by_v ON live (v);
UPDATE live SET v = 'new' WHERE id IN (4, 40001);
DELETE FROM live WHERE id IN (0, 6, 49999);
CREATE TABLE t CLONE live;
SHOW INDEXES FROM t;
--~ (?s)record_index.*secondary_index_by_v
SELECT count(*), bit_xor(xxhash64(id, v, p, _hoodie_record_key)) = (SELECT bit_xor(xxhash64(id, v, p, _hoodie_record_key)) FROM live) FROM t;
--> 49997|true
INSERT INTO t VALUES (4, 'elsewhere', 1);
--! HUDI_DUPLICATE_KEY
DELETE FROM t WHERE id BETWEEN 8 AND 40000 OR id > 40001;
SELECT id FROM t WHERE v = 'new';
--> 4
--> 40001
--? v = 'new'
--? id = 5

=== clone-replaces-and-changes-the-layout hudi
CREATE TABLE live (id INT, v STRING) USING hudi LOCATION '$DIR/live'
TBLPROPERTIES (primaryKey='id', 'hoodie.bucket.index.num.buckets'='2', 'hoodie.write.table.version'='6', $TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT * FROM VALUES (1, 'a'), (2, 'a'), (3, 'c') AS v(id, v);
COPY INTO live FROM '$DIR/in' FILEFORMAT = JSON;
UPDATE live SET v = 'C' WHERE id = 3;
CREATE OR REPLACE TABLE t CLONE hudi.`$DIR/live`;
COPY INTO t FROM '$DIR/in' FILEFORMAT = JSON;
--> 0|0|0|0|0
DESCRIBE HISTORY t LIMIT 1;
--= CLONED
UPDATE t SET v = 'oops' WHERE id = 2;
CREATE OR REPLACE TABLE t CLONE t TIMESTAMP AS OF '$CLONED';
SELECT id, v FROM t WHERE id IN (2, 3);
--> 2|a
--> 3|C
SELECT operation, table_version FROM (DESCRIBE HISTORY t LIMIT 1), (DESCRIBE DETAIL t);
--> REPLACE TABLE CLONE|6
CREATE OR REPLACE TABLE t CLONE live TBLPROPERTIES (primaryKey='v');
--! HUDI_DUPLICATE_KEY
CREATE OR REPLACE TABLE t USING hudi CLONE live PARTITIONED BY (v);
SHOW PARTITIONS t;
--> v=C
--> v=a
CREATE TABLE hudi.`$DIR/copy` CLONE t VERSION AS OF $CLONED;
SELECT count(*) FROM hudi.`$DIR/copy`;
--> 3

=== clone-of-other-formats-goes-by-rows hudi
CREATE TABLE old (id INT COMMENT 'its number', c CHAR(2), p STRING) USING orc PARTITIONED BY (p);
INSERT INTO old VALUES (1, 'a', 'x'), (2, 'bb', NULL);
CREATE TABLE t CLONE old USING hudi TBLPROPERTIES ($TYPE);
SELECT id, length(c), p FROM t;
--> 1|2|x
--> 2|2|NULL
SHOW CREATE TABLE t;
--~ (?s)its number.*CHAR\(2\).*PARTITIONED BY \(p\)
CREATE VIEW few AS SELECT id, 1 AS one FROM t WHERE id = 2;
CREATE TABLE of_view CLONE few USING hudi;
SELECT * FROM of_view;
--> 2|1

=== clone-merges-as-its-source-does hudi
CREATE TABLE live (id INT, ts INT, v STRING) USING hudi
TBLPROPERTIES (primaryKey='id', orderingFields='ts', payloadClass='org.apache.hudi.common.model.OverwriteNonDefaultsWithLatestAvroPayload', $TYPE);
INSERT INTO live VALUES (1, 1, 'kept');
CREATE TABLE t CLONE live;
SHOW CREATE TABLE t;
--~ OverwriteNonDefaultsWithLatestAvroPayload
INSERT INTO t VALUES (1, 2, NULL);
SELECT * FROM t;
--> 1|2|kept
CREATE TABLE marked (id INT, ts INT, op STRING) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts',
  'hoodie.record.merge.property.hoodie.payload.delete.field'='op', 'hoodie.record.merge.property.hoodie.payload.delete.marker'='d', $TYPE);
CREATE TABLE copy CLONE marked;
INSERT INTO copy VALUES (1, 1, 'c'), (2, 1, 'd');
SELECT id FROM copy;
--> 1

=== clone-has-a-lock-of-its-own hudi
CREATE TABLE live (id INT) USING hudi TBLPROPERTIES ('hoodie.write.lock.filesystem.path'='$DIR/lock',
  'hoodie.write.lock.provider'='org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider', $TYPE);
CREATE TABLE t CLONE live;
SHOW TBLPROPERTIES t ('hoodie.write.lock.filesystem.path');
--~ does not have
SHOW TBLPROPERTIES t ('hoodie.write.lock.provider');
--~ FileSystemBasedLockProvider

=== clone-takes-a-folders-value-over-a-files hudi
INSERT OVERWRITE DIRECTORY '$DIR/old/p=1' USING parquet SELECT 1 AS id, 99 AS p, 5 AS q;
CREATE TABLE t CLONE parquet.`$DIR/old` USING hudi PARTITIONED BY (q) TBLPROPERTIES ($TYPE);
SELECT id, p, q FROM t;
--> 1|1|5
