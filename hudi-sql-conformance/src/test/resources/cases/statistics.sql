# Answers and estimates that come from statistics.
=== aggregates-after-changes
CREATE TABLE t (id INT, x DOUBLE, s STRING, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
SELECT count(*), min(id), max(p) FROM t;
--> 0|NULL|NULL
INSERT INTO t VALUES (1, -1.5, repeat('z', 5000), 1), (2, NULL, 'a', 1), (3, double('NaN'), NULL, 2), (4, 0.5, 'b', 3);
SELECT count(*), count(x), min(x), max(x), length(max(s)), max(p) FROM t;
--> 4|3|-1.5|NaN|5000|3
DELETE FROM t WHERE id IN (1, 4);
UPDATE t SET x = 7 WHERE id = 2;
SELECT count(*), count(x), min(id), max(id), min(x), max(s), max(p) FROM t;
--> 2|2|2|3|7.0|a|2
SELECT p, count(*) FROM t GROUP BY p;
--> 1|1
--> 2|1
SELECT id FROM t ORDER BY id DESC LIMIT 1;
--> 3
ALTER TABLE t ADD COLUMNS (y INT);
SELECT count(y), max(y), count(*) FROM t WHERE p >= 2;
--> 0|NULL|1

=== analyze hudi
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, id % 7 AS k FROM range(1000);
ANALYZE TABLE t COMPUTE STATISTICS FOR ALL COLUMNS;
DESCRIBE EXTENDED t k;
--~ distinct_count.7
DELETE FROM t WHERE id < 100;
SET spark.sql.cbo.enabled=true;
EXPLAIN COST SELECT * FROM t;
--~ rowCount=900
ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS nothing;
--! no column nothing
EXPLAIN COST SELECT * FROM t WHERE k = 3;
--~ Filter .*rowCount=129
SHOW TBLPROPERTIES t;
--~ (?s)\A(?!.*analysis)
SET spark.sql.cbo.enabled=false;
