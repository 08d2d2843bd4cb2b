=== restore-changes-only-the-rows-that-differ
CREATE TABLE t (id INT, m MAP<STRING, INT>, ts INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
INSERT INTO t VALUES (1, map('a', 1), 1, 'x'), (2, NULL, 1, 'x'), (3, map(), 1, 'x'), (4, NULL, 1, 'y'), (5, NULL, 1, 'z');
DESCRIBE HISTORY t LIMIT 1;
--= GOOD
UPDATE t SET m = map('b', 2), ts = 9 WHERE id = 1;
DELETE FROM t WHERE id = 2 OR p = 'y';
INSERT INTO t VALUES (6, NULL, 1, 'w');
UPDATE t SET ts = 1 WHERE id = 3;
RESTORE TABLE t TO TIMESTAMP AS OF '$GOOD';
--> 4|1|1|2|0
SELECT id, m['a'], ts, p, _hoodie_commit_time = '$GOOD' FROM t;
--> 1|1|1|x|false
--> 2|NULL|1|x|false
--> 3|NULL|1|x|false
--> 4|NULL|1|y|false
--> 5|NULL|1|z|true
DESCRIBE HISTORY t LIMIT 1;
--~ RESTORE.*restored_version
RESTORE TABLE t TO VERSION AS OF $GOOD;
--> 0|0|0|0|0
RESTORE TABLE t TO VERSION AS OF 5;
--! HUDI_VERSION_NOT_FOUND

=== restore-a-bag-of-rows-after-overwrite
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1, 'a'), (1, 'a'), (2, 'b');
DESCRIBE HISTORY t LIMIT 1;
--= GOOD
INSERT OVERWRITE t VALUES (1, 'a'), (9, 'z');
RESTORE t VERSION AS OF $GOOD;
SELECT * FROM t;
--> 1|a
--> 1|a
--> 2|b

=== restore-brings-back-duplicate-keys
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.spark.sql.insert.into.operation'='insert', $TYPE);
INSERT INTO t VALUES (1, 'a'), (1, 'b'), (1, 'b');
DESCRIBE HISTORY t LIMIT 1;
--= GOOD
CHECK TABLE t;
--~ duplicate_keys\|problem\|1 key\(s\) occur more than once, such as key 1
DELETE FROM t WHERE v = 'b';
UPDATE t SET v = 'c';
RESTORE t VERSION AS OF $GOOD;
SELECT * FROM t;
--> 1|a
--> 1|b
--> 1|b

=== revert-and-revert-the-revert
CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'y');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET p = 'z' WHERE id = 1;
DESCRIBE HISTORY t LIMIT 1;
--= MOVE
DELETE FROM t WHERE p = 'y';
DESCRIBE HISTORY t LIMIT 1;
--= DROP
OPTIMIZE t ZORDER BY (v, id);
DESCRIBE HISTORY t LIMIT 1;
--= SORT
REVERT COMMIT $SORT ON t;
--> 0|0|0|0|0
INSERT INTO t VALUES (3, 'other', 'y');
DESCRIBE HISTORY t LIMIT 1;
--= AGAIN
REVERT COMMIT $DROP ON t;
--! HUDI_REVERT_CONFLICT.*key 3 in p=y
REVERT COMMIT '$AGAIN' ON TABLE t;
--> 1|0|1|0|0
REVERT COMMIT $DROP ON t;
REVERT COMMIT $MOVE ON t;
DESCRIBE HISTORY t LIMIT 1;
--= BACK
SELECT * FROM t;
--> 1|a|x
--> 2|b|x
--> 3|c|y
REVERT COMMIT $BACK ON t;
SELECT p FROM t WHERE id = 1;
--> z
REVERT COMMIT $MOVE ON t;
REVERT COMMIT $FIRST ON t;
--> 3|0|3|0|0

=== dry-run-gives-the-statements-error
CREATE TABLE t (id INT, v INT NOT NULL) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 0), (2, 0);
DRY RUN INSERT INTO t VALUES (1, 5);
--! HUDI_DUPLICATE_KEY
DRY RUN UPDATE t SET v = nullif(id, 1);
--! cannot be NULL
dry run WITH s AS (SELECT 3 AS id, 1 AS v) INSERT INTO t SELECT * FROM s;
--> 1|0|0|1|0
DRY RUN DELETE FROM t;
--> 2|0|2|0|0
EXPLAIN DRY RUN UPDATE t SET v = 1;
--~ DryRunCommand[\s\S]*HudiScan
DRY RUN DROP TABLE t;
--! DRY RUN takes an INSERT
DRY RUN WITH s AS (SELECT 1) SELECT * FROM s;
--! DRY RUN of INSERT
SELECT count(*) FROM hudi_query_timeline('t');
--> 1

=== restore-brings-back-columns-and-constraints
CREATE TABLE t (id INT, n INT, v STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 1, 'a', 'x'), (2, 2, 'b', 'y');
DESCRIBE HISTORY t LIMIT 1;
--= GOOD
ALTER TABLE t RENAME COLUMN v TO w;
ALTER TABLE t ALTER COLUMN n TYPE BIGINT;
UPDATE t SET n = 5000000000 WHERE id = 1;
DESCRIBE HISTORY t LIMIT 1;
--= WIDE
ALTER TABLE t ADD CONSTRAINT large CHECK (n > 1);
DRY RUN MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 3 id, 3 n, 'c' w, 'x' p, 0 extra) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
--> 1|0|0|1|0
SELECT v FROM t VERSION AS OF $GOOD;
--> a
--> b
RESTORE t VERSION AS OF $GOOD;
INSERT INTO t VALUES (3, 0, 'c', 'x');
SELECT id, typeof(n), n, v FROM t;
--> 1|int|1|a
--> 2|int|2|b
--> 3|int|0|c
SELECT n, w FROM t VERSION AS OF $WIDE WHERE id = 1;
--> 5000000000|a
REVERT COMMIT $WIDE ON t;
--! columns have been replaced
