=== errors-point-into-the-whole-statement
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
VACUUM t
RETAIN 1 DAYS;
--! expected HOURS but found 'DAYS'[\s\S]*line 2, pos 9
ALTER TABLE t ADD CONSTRAINT positive
CHECK (id > );
--! line 2, pos 1[01]

=== spark-keeps-what-it-could-parse
CREATE TABLE history (id INT, run STRING) USING parquet;
DESCRIBE history run;
--~ string
DESCRIBE history;
--~ run
DROP TABLE history;
DESCRIBE HISTORY missing;
--! missing. cannot be found
