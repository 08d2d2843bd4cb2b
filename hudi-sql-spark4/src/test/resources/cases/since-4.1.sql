# What Spark 4.1 adds. Each thing works, or is refused by name.
=== constraints-as-spark-spells-them hudi
CREATE TABLE t (id INT PRIMARY KEY RELY, v INT CHECK (v > 0) ENFORCED) USING hudi TBLPROPERTIES ($TYPE);
ALTER TABLE t ADD CHECK (v < 100);
ALTER TABLE t ADD CONSTRAINT even CHECK (v % 2 = 0) ENFORCED RELY;
INSERT INTO t VALUES (1, 100);
--! CHECK_VIOLATION.*v < 100
INSERT INTO t VALUES (1, 3);
--! CHECK_VIOLATION.*even
ALTER TABLE t DROP CONSTRAINT even RESTRICT;
ALTER TABLE t DROP CONSTRAINT IF EXISTS even CASCADE;
INSERT INTO t VALUES (1, 3);
INSERT INTO t VALUES (1, 4);
--! DUPLICATE_KEY
ALTER TABLE t ADD CONSTRAINT soft CHECK (v > 50) NOT ENFORCED;
--! NOT ENFORCED
ALTER TABLE t ADD CONSTRAINT u UNIQUE (v);
--! only CHECK can be added
CREATE TABLE other (id INT PRIMARY KEY) USING parquet;
--! does not support CONSTRAINT

=== procedures hudi
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1);
SHOW PROCEDURES;
--~ ^spark_catalog\|.*system.*\|system\|show_commits$
DESCRIBE PROCEDURE system.show_commits;
--~ limit
DESCRIBE PROCEDURE no_such_thing;
--! HUDI_PROCEDURE_NOT_FOUND

=== parameters-and-later-types hudi
CREATE TABLE t (id INT, v STRING DEFAULT 'none') USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
EXECUTE IMMEDIATE 'INSERT INTO t VALUES (?, ?)' USING 1, concat('$', '{system:user.name}');
EXECUTE IMMEDIATE 'DRY RUN DELETE FROM t WHERE id = :id' USING 1 AS id;
--> 1|0|1|0|0
EXECUTE IMMEDIATE 'DESCRIBE HISTORY t LIMIT ?' USING 1;
--~ \A\d{17}\|.*\z
EXECUTE IMMEDIATE 'ALTER TABLE t ALTER COLUMN v COMMENT ?' USING 'bound';
SHOW CREATE TABLE t;
--~ COMMENT 'bound'
SELECT length(v) FROM t;
--> 19
SET spark.sql.timeType.enabled=true;
ALTER TABLE t ADD COLUMN at TIME;
--! NOT_STORABLE.*TIME
