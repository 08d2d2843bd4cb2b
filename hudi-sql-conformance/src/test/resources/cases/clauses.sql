# What we add to Spark's own statements: constraints among the columns, and DESCRIBE as a subquery.
=== constraints-on-columns hudi
CREATE OR REPLACE TABLE t (
  check STRING, m MAP<STRING, STRUCT<a: INT, unique: INT>>,
  id INT NOT NULL CONSTRAINT pk PRIMARY KEY COMMENT 'PRIMARY KEY (x)',
  v INT DEFAULT 1 CHECK (v > 0) CHECK (v < 10), CHECK (check IN ('a', 'b,)'))
) USING hudi TBLPROPERTIES (primaryKey = 'ID', $TYPE);
INSERT INTO t (id, check) VALUES (1, 'b,)');
INSERT INTO t (id) VALUES (1);
--! duplicate
UPDATE t SET v = 10;
--! v_check_2: v < 10
UPDATE t SET check = 'c';
--! constraint check:
ALTER TABLE t DROP CONSTRAINT v_check;
UPDATE t SET v = 0;

=== constraints-with-a-query-and-a-default-format hudi
SET spark.sql.sources.default=hudi;
SET spark.sql.legacy.createHiveTableByDefault=false;
CREATE TABLE t (PRIMARY KEY (`id`), CONSTRAINT small CHECK (id < 2)) TBLPROPERTIES ($TYPE) AS SELECT id FROM range(3);
--! small
CREATE TABLE t (PRIMARY KEY (id)) TBLPROPERTIES ($TYPE) AS SELECT id FROM range(3);
INSERT INTO t VALUES (2);
--! duplicate

=== constraints-that-are-refused hudi
CREATE TABLE a (id INT PRIMARY KEY, v INT) USING hudi TBLPROPERTIES (primaryKey = 'v');
--! names id, but primaryKey is 'v'
CREATE TABLE a (id INT, v INT, PRIMARY KEY (id)) USING hudi OPTIONS ('hoodie.datasource.write.recordkey.field' 'id,v');
--! names id, but primaryKey is 'id,v'
CREATE TABLE a (id INT PRIMARY KEY, v INT PRIMARY KEY) USING hudi;
--! one key
CREATE TABLE a (id INT, PRIMARY KEY (nope)) USING hudi;
--! nope
CREATE TABLE a (id INT, PRIMARY KEY (id) NOT ENFORCED) USING hudi;
--! leave out NOT ENFORCED
CREATE TABLE a (id INT UNIQUE) USING hudi;
--! Cannot declare UNIQUE
CREATE TABLE a (id INT, CONSTRAINT u UNIQUE (id)) USING hudi;
--! Cannot declare UNIQUE
CREATE TABLE a (id INT REFERENCES b (id)) USING hudi;
--! Cannot declare a FOREIGN KEY
CREATE TABLE a (id INT, FOREIGN KEY (id) REFERENCES b (id) ON DELETE CASCADE) USING hudi;
--! Cannot declare a FOREIGN KEY
CREATE TABLE a (id INT, CONSTRAINT c CHECK (id > 0), CONSTRAINT C CHECK (id < 9)) USING hudi;
--! two of that name
CREATE TABLE a (id INT CHECK (id > rand())) USING hudi;
--! row alone
CREATE TABLE a (id INT PRIMARY KEY) USING parquet;
--! Syntax error at or near 'PRIMARY'|does not support CONSTRAINT
SHOW TABLES;
--> (none)

=== describe-wherever-a-subquery-stands hudi
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ($TYPE) LOCATION '$DIR/t';
CREATE VIEW log AS SELECT operation, num_inserted_rows FROM (DESCRIBE HISTORY t);
INSERT INTO t VALUES (1), (2);
INSERT INTO t SELECT 10 + num_inserted_rows FROM (DESC HISTORY t LIMIT 1) h;
WITH h AS (DESCRIBE HISTORY '$DIR/t') SELECT count(*), max(d.format) FROM h JOIN (DESCRIBE DETAIL t) d WHERE h.operation = 'INSERT';
--> 2|hudi
DELETE FROM t WHERE id = (SELECT max(num_inserted_rows) FROM (DESCRIBE HISTORY hudi.`$DIR/t`));
MERGE INTO t USING (DESCRIBE HISTORY t LIMIT 1) h ON t.id = h.num_deleted_rows WHEN MATCHED THEN UPDATE SET id = 5;
SELECT id, '(DESCRIBE HISTORY t)' FROM t;
--> 5|(DESCRIBE HISTORY t)
--> 12|(DESCRIBE HISTORY t)
SELECT operation FROM log WHERE num_inserted_rows = 0 AND operation IN ('DELETE', 'MERGE');
--> DELETE
--> MERGE
SELECT * FROM (DESCRIBE HISTORY missing);
--! TABLE_OR_VIEW_NOT_FOUND
SELECT * FROM (DESCRIBE HISTORY log);
--! HUDI_NOT_HUDI
