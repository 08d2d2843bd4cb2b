# How values get into columns: text constants, aliases, views and missing struct fields.
=== text-in-values-and-queries
CREATE TABLE t (id INT, d DATE, n DECIMAL(5, 2), ok BOOLEAN, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES ('1', '2024-02-03', '1.5', 'true', '7'), ('2', NULL, '-0.25', 'false', '7');
INSERT INTO t BY NAME SELECT '2024-2-4' AS d, 3 AS id, 7 AS p UNION ALL SELECT concat('2024-02', '-05'), 4, 7;
CREATE TEMP VIEW s AS SELECT * FROM VALUES (1, '2025-01-01'), (5, '2025-01-05') AS v(id, d);
MERGE INTO t x USING s ON x.id = s.id
WHEN MATCHED THEN UPDATE SET d = s.d, n = '2' WHEN NOT MATCHED THEN INSERT (id, d, p) VALUES (s.id, s.d, '7');
UPDATE t SET ok = CASE WHEN id = 3 THEN 'true' WHEN id = 4 THEN 'false' END WHERE id > 2;
SELECT id, string(d), n, ok, p FROM t;
--> 1|2025-01-01|2.00|true|7
--> 2|NULL|-0.25|false|7
--> 3|2024-02-04|NULL|true|7
--> 4|2024-02-05|NULL|false|7
--> 5|2025-01-05|NULL|NULL|7

=== text-that-is-not-exact hudi
CREATE TABLE t (id INT, d DATE, ts TIMESTAMP, n DECIMAL(5, 2), f FLOAT, s STRUCT<at: DATE>, tags ARRAY<INT>, name STRING) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO t (id, f, s, tags) VALUES (1, '0.1', struct('2024-02-03'), array('1', '2'));
INSERT INTO t (id, d) VALUES (2, '2024-02-03'), (3, '2024-02-30');
--! column d of \w+\.t.*'2024-02-30'
UPDATE t SET d = '2024-02-03 04:05:06';
--! '2024-02-03 04:05:06' to DATE
UPDATE t SET d = '2024';
--! '2024' to DATE
UPDATE t SET ts = '2024-02-03 04:05:06.1234567';
--! 1234567' to TIMESTAMP
UPDATE t SET ts = '04:05:06';
--! '04:05:06' to TIMESTAMP
UPDATE t SET n = '1.005';
--! '1.005' to DECIMAL
UPDATE t SET id = '1.5';
--! '1.5' to INT
UPDATE t SET id = '';
--! '' to INT
UPDATE t SET f = '16777217';
--! '16777217' to FLOAT
UPDATE t SET s = named_struct('at', 'soon');
--! column s.at of.*'soon'
UPDATE t SET d = name;
--! cannot safely cast
SET spark.sql.session.timeZone=Europe/Berlin;
UPDATE t SET ts = '2024-03-31 02:30:00';
--! 02:30:00' to TIMESTAMP
UPDATE t SET s.at = '2025-01-01', ts = '2024-03-31T02:30:00Z';
SELECT id, f, string(s.at), tags[1], string(ts) FROM t;
--> 1|0.1|2025-01-01|2|2024-03-31 04:30:00
DELETE FROM t;

=== text-beside-typed-values hudi
CREATE TABLE t (id INT, p STRING, d DATE) USING hudi PARTITIONED BY (p) TBLPROPERTIES ($TYPE);
INSERT INTO t PARTITION (p = 'a') VALUES (1, '2024-02-03'), ('2', DATE '2024-02-04');
INSERT INTO t (d, id, p) VALUES ('2024-02-05', 3, 'a'), (DEFAULT, 4, 'a'), (date_add(current_date(), 2), 5, 'a');
INSERT INTO t (p, d) VALUES ('a', 'soon'), ('a', DATE '2024-02-04');
--! 'soon'
SELECT id, string(d) FROM t WHERE d IS NULL OR d <= current_date();
--> 1|2024-02-03
--> 2|2024-02-04
--> 3|2024-02-05
--> 4|NULL
CREATE TABLE other (d DATE) USING parquet;
INSERT INTO other VALUES ('2024-02-03'), (DATE '2024-02-04');
--! INCOMPATIBLE_TYPES_IN_INLINE_TABLE

=== an-alias-changes-nothing hudi
CREATE TABLE t (id INT, name STRING, s STRUCT<a: INT, b: INT>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, '1', struct(0, 0)), (2, '2', struct(0, 0));
UPDATE t x SET s = named_struct('b', 2, 'a', 1) WHERE x.id = 1;
MERGE INTO t x USING (SELECT explode(array(2, 3)) AS id, '' AS name, named_struct('b', 4, 'a', 3) AS s) n ON x.id = n.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
MERGE INTO t x USING (SELECT 1 AS id) n ON x.id = n.id WHEN MATCHED THEN UPDATE SET s.a = x.name;
--! \bt\b.*cannot safely cast
SELECT id, s.a, s.b FROM t;
--> 1|1|2
--> 2|3|4
--> 3|3|4

=== views-of-a-whole-table hudi
CREATE TABLE t (id INT, code CHAR(2), v INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE VIEW kept AS SELECT * FROM t;
CREATE TEMP VIEW whole AS SELECT id, code, v FROM kept;
INSERT INTO whole VALUES (1, 'a', 10), (2, 'b', 20), (3, 'c', 30);
UPDATE whole SET v = whole.v + 1 WHERE id IN (SELECT min(id) FROM whole);
UPDATE kept k SET code = 'long';
--! length
DELETE FROM kept WHERE code = 'b';
MERGE WITH SCHEMA EVOLUTION INTO whole w USING (SELECT 3 AS id, 'x' AS extra) s ON w.id = s.id WHEN MATCHED THEN UPDATE SET *;
SELECT id, v, extra FROM t;
--> 1|11|NULL
--> 3|30|x
# The view was made before the table had that column.
DELETE FROM kept;
--! through the view kept

=== other-views-are-refused hudi
CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO t VALUES (1, 10), (2, 20);
CREATE OR REPLACE TEMP VIEW w AS SELECT * FROM t WHERE id = 1;
DELETE FROM w;
--! through the view w
CREATE OR REPLACE TEMP VIEW w AS SELECT id, v + 1 AS v FROM t;
MERGE INTO w USING t ON w.v = t.v WHEN NOT MATCHED THEN INSERT *;
--! through the view w
CREATE OR REPLACE TEMP VIEW w (v, id) AS SELECT * FROM t;
INSERT INTO w VALUES (3, 30);
--! through the view w
CREATE OR REPLACE TEMP VIEW w AS SELECT * FROM t UNION ALL SELECT * FROM t;
UPDATE w SET v = 0;
--! through the view w

=== missing-fields-under-evolution hudi
CREATE TABLE t (id INT, s STRUCT<a: INT, keep: INT, deep: STRUCT<x: INT, y: INT>>, l ARRAY<STRUCT<a: INT, b: INT>>, m MAP<STRING, STRUCT<a: INT, b: INT>>)
USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, IF(id = 4, NULL, struct(1, 5, struct(6, 7))), array(struct(1, 1)), map('k', struct(1, 1)) FROM range(1, 5);
CREATE TEMP VIEW src AS SELECT id, IF(id IN (3, 4), NULL, named_struct('deep', named_struct('y', 8), 'a', 2)) AS s,
  array(named_struct('b', 2)) AS l, map('k', named_struct('b', 2)) AS m FROM range(1, 6);
MERGE INTO t USING src x ON t.id = x.id WHEN MATCHED THEN UPDATE SET *;
--! \bt\b.*keep
MERGE WITH SCHEMA EVOLUTION INTO t USING src x ON t.id = x.id
WHEN MATCHED AND x.id = 2 THEN UPDATE SET s = x.s WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT id, s IS NULL, s.a, s.keep, s.deep.x, s.deep.y, l[0].a, l[0].b, m['k'].a, m['k'].b FROM t;
--> 1|false|2|5|6|8|NULL|2|NULL|2
--> 2|false|2|NULL|NULL|8|1|1|1|1
--> 3|false|NULL|5|6|NULL|NULL|2|NULL|2
--> 4|true|NULL|NULL|NULL|NULL|NULL|2|NULL|2
--> 5|false|2|NULL|NULL|8|NULL|2|NULL|2

=== kept-fields-and-event-time hudi
CREATE TABLE t (id INT, s STRUCT<at: INT, keep: INT>) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='s.at', $TYPE);
INSERT INTO t VALUES (1, struct(5, 1)), (2, struct(5, 2));
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT id, named_struct('at', at) AS s, named_struct('at', at) AS was FROM VALUES (1, 7), (1, 6), (2, 4) AS v(id, at)) x
ON t.id = x.id AND was.at > 0 WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT id, s.at, s.keep, was.at FROM t;
--> 1|7|1|7
--> 2|5|2|NULL
