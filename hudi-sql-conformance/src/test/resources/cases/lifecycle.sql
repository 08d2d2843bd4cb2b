=== replace-with-another-key-and-partitioning hudi
REPLACE TABLE t (id INT) USING hudi;
--! TABLE_OR_VIEW_NOT_FOUND
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 1 AS id, 'a' AS v;
CREATE OR REPLACE TABLE t USING hudi PARTITIONED BY (id) TBLPROPERTIES (primaryKey='v', $TYPE) AS SELECT id, concat(v, raise_error('boom')) AS v FROM t;
--! boom
REPLACE TABLE t USING hudi PARTITIONED BY (id) TBLPROPERTIES (primaryKey='v', $TYPE) AS SELECT id + 1 AS id, v FROM t;
SHOW PARTITIONS t;
--> id=2
INSERT INTO t VALUES (2, 'a');
--! duplicate
SELECT * FROM t;
--> 2|a

=== replace-at-a-location hudi
CREATE TABLE t (id INT, n INT) USING hudi LOCATION '$DIR/t' COMMENT 'old' TBLPROPERTIES (primaryKey='id', note='x', 'hudi-sql.constraint.c'='n > 0', $TYPE);
INSERT INTO t VALUES (1, 1);
CREATE OR REPLACE TABLE t (id INT, n INT) USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='n', $TYPE);
--! primaryKey
CREATE OR REPLACE TABLE t (id INT) USING hudi LOCATION '$DIR/other' TBLPROPERTIES (primaryKey='id', $TYPE);
--! LOCATION
CREATE OR REPLACE TABLE t (other INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
--! no such column
CREATE OR REPLACE TABLE t (n INT DEFAULT -1, id INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t (id) VALUES (2);
SELECT * FROM t;
--> -1|2
SHOW CREATE TABLE t;
--~ (?s)\A(?!.*note)(?!.*old')(?!.*constraint).*LOCATION

=== replace-spares-other-formats hudi
CREATE TABLE other USING parquet AS SELECT 1 AS id;
CREATE OR REPLACE TABLE other USING hudi AS SELECT 2 AS id;
--! another format
SELECT * FROM other;
--> 1

=== purge-deletes-an-external-table hudi
CREATE TABLE gone USING hudi LOCATION '$DIR/t' TBLPROPERTIES ($TYPE) AS SELECT 1 AS id;
DROP TABLE gone PURGE;
SELECT * FROM hudi.`$DIR/t`;
--! no Hudi table
DROP TABLE IF EXISTS gone;
DROP TABLE gone;
--! TABLE_OR_VIEW_NOT_FOUND

=== every-statement-by-path hudi
CREATE TABLE hudi.`$DIR/Ext` (id INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE TABLE hudi.`$DIR/Ext` (id INT) USING hudi;
--! already exists
INSERT INTO hudi.`$DIR/Ext` VALUES (1, 'a'), (2, 'b');
ALTER TABLE hudi.`$DIR/Ext` ADD COLUMN v INT;
ALTER TABLE hudi.`$DIR/Ext` ADD CONSTRAINT c CHECK (v > 0);
ALTER TABLE hudi.`$DIR/Ext` SET TBLPROPERTIES ('hoodie.spark.sql.insert.into.operation'='upsert');
ALTER TABLE hudi.`$DIR/Ext` SET TBLPROPERTIES (team='a');
--! catalog
MERGE INTO hudi.`$DIR/Ext` x USING (SELECT 1 AS id) s ON x.id = s.id WHEN MATCHED THEN UPDATE SET v = 1;
ALTER TABLE hudi.`$DIR/Ext` DROP PARTITION (p = 'b');
SHOW PARTITIONS hudi.`$DIR/Ext`;
--> p=a
DESCRIBE hudi.`$DIR/Ext`;
--~ ^v\s*\|int
REFRESH TABLE hudi.`$DIR/Ext`;
DROP TABLE hudi.`$DIR/Ext`;
--! path has none
CREATE VIEW over_path AS SELECT v FROM hudi.`$DIR/Ext`;
CREATE TABLE copy LIKE hudi.`$DIR/Ext`;
INSERT INTO copy VALUES (1, 'a', 0);
--! constraint c
CREATE TABLE t USING hudi LOCATION '$DIR/Ext';
INSERT INTO t VALUES (1, 'a', 2);
SELECT * FROM over_path;
--> 2

=== properties hudi
CREATE TABLE t (id INT, ts INT) USING hudi OPTIONS (primaryKey 'id') TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1, 1);
ALTER TABLE t SET TBLPROPERTIES (team='a', primaryKey='id', 'hoodie.spark.sql.insert.into.operation'='upsert', 'hoodie.write.lock.zookeeper.password'='hunter2');
INSERT INTO t VALUES (1, 2);
SHOW TBLPROPERTIES t;
--~ (?s)\A(?!.*hunter2)(?=.*primaryKey\|id)(?=.*team\|a)
SHOW TBLPROPERTIES t ('team');
--> team|a
ALTER TABLE t UNSET TBLPROPERTIES ('hoodie.spark.sql.insert.into.operation', 'team');
INSERT INTO t VALUES (1, 3);
--! duplicate
ALTER TABLE t UNSET TBLPROPERTIES ('team');
--! does not exist
ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('team');
ALTER TABLE t SET TBLPROPERTIES (primaryKey='ts');
--! files depend
ALTER TABLE t SET TBLPROPERTIES (preCombineField='ts');
--! files depend
ALTER TABLE t UNSET TBLPROPERTIES ('primaryKey');
--! files depend
ALTER TABLE t SET TBLPROPERTIES ('hoodie.index.type'='BUCKET');
--! placed anew
ALTER TABLE t SET TBLPROPERTIES ('hoodie.parquet.max.file.size'='big');
--! whole number
ALTER TABLE t SET TBLPROPERTIES ('hoodie.metadata.record.index.enable'='true');
--! CREATE INDEX
COMMENT ON TABLE t IS 'orders';
DESCRIBE EXTENDED t;
--~ ^Comment\s*\|orders
COMMENT ON TABLE t IS NULL;
SHOW CREATE TABLE t;
--~ (?s)\A(?!.*COMMENT)(?!.*password)
ALTER TABLE t ALTER COLUMN ts COMMENT 'when';
DESCRIBE EXTENDED t ts;
--~ ^comment\s*\|when
ALTER TABLE t SET LOCATION '$DIR/elsewhere';
--! manages
REFRESH TABLE t;
MSCK REPAIR TABLE t;
SELECT * FROM t;
--> 1|2

=== set-location hudi
CREATE TABLE t USING hudi LOCATION '$DIR/a' TBLPROPERTIES ($TYPE) AS SELECT 1 AS id;
CREATE TABLE hudi.`$DIR/b` USING hudi TBLPROPERTIES ($TYPE) AS SELECT 2 AS id, 'b' AS v;
ALTER TABLE t SET LOCATION '$DIR/none';
--! no Hudi table
ALTER TABLE t SET LOCATION '$DIR/b';
SELECT * FROM t;
--> 2|b

=== add-and-drop-partitions hudi
CREATE TABLE t (id INT, d DATE, s STRING) USING hudi PARTITIONED BY (d, s) TBLPROPERTIES (primaryKey='id', $TYPE);
ALTER TABLE t ADD PARTITION (d = '2020-01-01', s = 'a/b') PARTITION (s = NULL, d = DATE '2020-01-02');
ALTER TABLE t ADD PARTITION (d = '2020-01-01', s = 'a/b');
--! PARTITIONS_ALREADY_EXIST
ALTER TABLE t ADD IF NOT EXISTS PARTITION (d = '2020-01-01', s = 'a/b') PARTITION (d = '2020-01-03', s = 'c');
ALTER TABLE t ADD PARTITION (d = '2020-01-04');
--! each of
ALTER TABLE t ADD PARTITION (d = '2020-01-04', s = 'x') LOCATION '$DIR/x';
--! LOCATION
INSERT INTO t VALUES (1, DATE '2020-01-01', 'a/b'), (2, DATE '2020-01-02', NULL);
SHOW PARTITIONS t;
--> d=2020-01-01/s=a%2Fb
--> d=2020-01-02/s=__HIVE_DEFAULT_PARTITION__
--> d=2020-01-03/s=c
ALTER TABLE t DROP PARTITION (d = '2020-01-01'), PARTITION (d = '1999-01-01');
--! PARTITIONS_NOT_FOUND
ALTER TABLE t DROP PARTITION (id = 1);
--! partition columns
ALTER TABLE t DROP IF EXISTS PARTITION (s = NULL), PARTITION (d = '2020-1-3'), PARTITION (s = 'none');
SHOW PARTITIONS t;
--> d=2020-01-01/s=a%2Fb
ALTER TABLE t PARTITION (d = '2020-01-01', s = 'a/b') RENAME TO PARTITION (d = '2020-01-01', s = 'c');
--! UPDATE
SELECT id FROM t;
--> 1
TRUNCATE TABLE t;
SHOW PARTITIONS t;
--> (none)
INSERT INTO t VALUES (1, DATE '2020-01-01', 'a/b');

=== partitions-under-a-record-index hudi
CREATE TABLE t (id INT, v INT, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.index.type'='RECORD_INDEX', $TYPE);
INSERT INTO t VALUES (1, 1, 1), (2, 2, 2);
ALTER TABLE t DROP PARTITION (p = 1);
ALTER TABLE t ADD PARTITION (p = 3);
ALTER TABLE t ALTER COLUMN v TYPE BIGINT;
SHOW PARTITIONS t;
--> p=2
--> p=3
INSERT INTO t VALUES (1, 5000000000, 2);
SELECT * FROM t;
--> 1|5000000000|2
--> 2|2|2

=== like-across-formats hudi
CREATE TABLE plain (id INT, p STRING) USING parquet PARTITIONED BY (p);
CREATE TABLE t LIKE plain USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE TABLE IF NOT EXISTS t LIKE plain USING hudi;
INSERT INTO t VALUES (1, 'a');
SHOW PARTITIONS t;
--> p=a
CREATE TABLE back LIKE t USING parquet;
INSERT INTO back SELECT * FROM t;
SELECT * FROM back;
--> 1|a
