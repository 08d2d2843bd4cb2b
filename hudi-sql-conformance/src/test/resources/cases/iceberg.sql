# Tables with Iceberg metadata. IcebergReaderTest has Iceberg read them.
=== stock-hudi-reads-on hudi
CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hudi-sql.iceberg'='true', $TYPE)
AS SELECT id, named_struct('a', array(id)) AS s, id % 2 AS p FROM range(4);
UPDATE t SET s.a = array(7) WHERE id < 2;
DELETE FROM t WHERE id = 1;
SHOW TBLPROPERTIES t ('hudi-sql.iceberg');
--> hudi-sql.iceberg|true
SHOW CREATE EXTERNAL TABLE t FOR ATHENA;
--~ ends in _iceberg
MSCK REPAIR TABLE t;
SELECT id, s.a[0] FROM t;
--> 0|7
--> 2|2
--> 3|3

=== files-without-ids-are-patched hudi
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, 0 AS v FROM range(3);
ALTER TABLE t SET TBLPROPERTIES ('hudi-sql.iceberg'='true');
UPDATE t SET v = 1 WHERE id = 1;
OPTIMIZE t;
ALTER TABLE t UNSET TBLPROPERTIES ('hudi-sql.iceberg');
UPDATE t SET v = 2 WHERE id = 2;
SELECT sum(v) FROM t;
--> 3

=== what-cannot-be-shown-is-refused hudi
CREATE TABLE u (id INT, _file STRING) USING hudi TBLPROPERTIES ('hudi-sql.iceberg'='true', $TYPE);
--! HUDI_UNSUPPORTED_FEATURE.*column name _file
CREATE TABLE t (id INT, a STRUCT<b: INT>, `a.b` INT) USING hudi TBLPROPERTIES ($TYPE);
ALTER TABLE t SET TBLPROPERTIES ('hudi-sql.iceberg'='true');
--! HUDI_UNSUPPORTED_FEATURE.*a\.b
ALTER TABLE t DROP COLUMN `a.b`;
ALTER TABLE t SET TBLPROPERTIES ('hudi-sql.iceberg'='maybe');
--! HUDI_INVALID_PROPERTY
ALTER TABLE t SET TBLPROPERTIES ('hudi-sql.iceberg'='true');
ALTER TABLE t ADD COLUMN _pos INT;
--! HUDI_UNSUPPORTED_FEATURE.*column name _pos
ALTER TABLE t SET TBLPROPERTIES ('hudi-sql.iceberg'='false');
ALTER TABLE t ADD COLUMN _pos INT;
