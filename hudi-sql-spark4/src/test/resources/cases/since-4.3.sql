# What Spark 4.3 adds.
=== at-a-version hudi
CREATE TABLE t (id INT, v STRING COMMENT 'old', p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'old', 'a');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 'new';
SELECT v FROM t@v$FIRST;
--> old
COMMENT ON COLUMN t.id IS 'the key';
COMMENT ON COLUMN t.v IS NULL;
SHOW CREATE TABLE t;
--~ id INT COMMENT 'the key',\s+v STRING,
UPDATE t WITH ('a' = 'b') SET v = 'x';
--! use the options \[a\]
DELETE FROM t WITH ('a' = 'b');
--! use the options \[a\]
MERGE INTO t WITH ('a' = 'b') USING (SELECT 1) s ON false WHEN MATCHED THEN DELETE;
--! use the options \[a\]
SHOW PARTITIONS t AS JSON;
--! AS JSON is not supported
