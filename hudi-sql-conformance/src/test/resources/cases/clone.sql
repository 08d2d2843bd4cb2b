=== clone-of-an-earlier-version hudi
CREATE TABLE live (id INT, v STRING, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO live VALUES (1, 'a', 1), (2, 'b', 2);
UPDATE live SET v = 'B' WHERE id = 2;
DESCRIBE HISTORY live LIMIT 1;
--= THEN
DELETE FROM live WHERE id = 1;
CREATE TABLE t CLONE live VERSION AS OF $THEN;
DROP TABLE live;
INSERT INTO t VALUES (1, 'again', 1);
--! duplicate
SELECT * FROM t;
--> 1|a|1
--> 2|B|2

=== clone-of-a-parquet-table hudi
CREATE TABLE old USING parquet PARTITIONED BY (p) AS SELECT id, array(named_struct('n', id)) AS l, CAST(id % 2 AS INT) AS p FROM range(4);
CREATE TABLE t CLONE old USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
UPDATE t SET p = 0 WHERE id = 3;
SELECT id, l[0].n, p FROM t WHERE id >= 2;
--> 2|2|0
--> 3|3|0
SHOW PARTITIONS t;
--> p=0
--> p=1
DESCRIBE HISTORY t;
--~ CREATE TABLE CLONE.*bytes_copied":"[1-9]

=== clone-checks-keys-and-leaves-nothing hudi
CREATE TABLE old USING parquet AS SELECT * FROM VALUES (1, 1, 'a'), (1, 2, 'b'), (2, 1, NULL) AS v(id, ts, v);
CREATE TABLE t CLONE old USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='id', $TYPE);
--! HUDI_DUPLICATE_KEY.* 1 in
CREATE TABLE t CLONE old USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='v', $TYPE);
--! HUDI_NULL_KEY
CREATE TABLE t CLONE old USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='id,ts', orderingFields='v', $TYPE);
--! HUDI_NULL_VALUE.*Column v
CREATE TABLE t CLONE old USING hudi LOCATION '$DIR/t' TBLPROPERTIES ('hudi-sql.constraint.early'='ts < 2', $TYPE);
--! HUDI_CHECK_VIOLATION.*early
SELECT count(*) FROM binaryFile.`$DIR`;
--> 0
CREATE TABLE t CLONE old USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='id', orderingFields='ts', $TYPE);
SELECT * FROM t;
--> 1|2|b
--> 2|1|NULL
SELECT count(*) FROM parquet.`$DIR/t`;
--> 2

=== clone-refusals hudi
CREATE TABLE live (id INT) USING hudi TBLPROPERTIES ($TYPE);
CREATE TABLE old (id INT) USING parquet;
CREATE TABLE c SHALLOW CLONE live;
--! HUDI_NEEDS_OWN_FILES.*leave out SHALLOW
CONVERT TO HUDI old;
--! HUDI_NEEDS_OWN_FILES.*CLONE source USING hudi
CREATE TABLE c CLONE old;
--! HUDI_NOT_HUDI.*CLONE without USING hudi
CREATE TABLE c CLONE live USING parquet;
--! PARSE_SYNTAX_ERROR
CREATE TABLE c CLONE live VERSION AS OF 1 WHERE id = 1;
--! PARSE_SYNTAX_ERROR
CREATE TABLE c CLONE missing USING hudi;
--! TABLE_OR_VIEW_NOT_FOUND
CREATE TABLE c CLONE live VERSION AS OF 5;
--! HUDI_VERSION_NOT_FOUND
CREATE TABLE c CLONE live TBLPROPERTIES (primarykeys='id');
--! HUDI_SETTING_REFUSED
CREATE TABLE old CLONE live;
--! ALREADY_EXISTS
REPLACE TABLE c CLONE live;
--! TABLE_OR_VIEW_NOT_FOUND
CREATE TABLE IF NOT EXISTS old DEEP CLONE live;
SHOW TABLES LIKE 'c';
--> (none)

=== a-copy-takes-neither-the-alias-nor-the-lock-of-its-source hudi
CREATE TABLE live USING hudi LOCATION '$DIR/live' TBLPROPERTIES (type='mor', 'hoodie.write.lock.filesystem.path'='$DIR/lock') AS SELECT 1 AS id;
CREATE TABLE base USING hudi LOCATION '$DIR/live' TBLPROPERTIES ('hoodie.query.as.ro.table'='true');
CREATE TABLE t CLONE base;
CREATE TABLE blank LIKE base;
INSERT INTO blank VALUES (2);
UPDATE t SET id = 3;
SELECT * FROM t UNION ALL SELECT * FROM blank;
--> 2
--> 3
SHOW TBLPROPERTIES blank ('hoodie.write.lock.filesystem.path');
--~ does not have
