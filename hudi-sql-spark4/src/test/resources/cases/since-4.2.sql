# What Spark 4.2 adds. Each thing works, or is refused by name.
=== insert-with-schema-evolution hudi
CREATE TABLE t (id INT, s STRUCT<a: INT>, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT WITH SCHEMA EVOLUTION INTO t VALUES (1, named_struct('a', 1), 'x');
INSERT WITH SCHEMA EVOLUTION INTO t BY NAME SELECT 'x' AS p, 2 AS id, named_struct('b', 2) AS s, 'named' AS c;
INSERT WITH SCHEMA EVOLUTION INTO t SELECT 3, NULL, 'y', 'c', 'trailing' AS d;
INSERT WITH SCHEMA EVOLUTION INTO t (id, e, p) VALUES (4, 'listed', 'y');
INSERT WITH SCHEMA EVOLUTION OVERWRITE t PARTITION (p = 'z') SELECT 5, NULL, 'c', 'd', 'e', 6 AS f;
INSERT WITH SCHEMA EVOLUTION INTO t BY NAME SELECT 5 AS id, 'z' AS p, 1 AS lost;
--! DUPLICATE_KEY
INSERT INTO t BY NAME SELECT 6 AS id, 1 AS lost;
--! lost
SELECT id, s.a, s.b, p, c, d, e, f FROM t;
--> 1|1|NULL|x|NULL|NULL|NULL|NULL
--> 2|NULL|2|x|named|NULL|NULL|NULL
--> 3|NULL|NULL|y|c|trailing|NULL|NULL
--> 4|NULL|NULL|y|NULL|NULL|listed|NULL
--> 5|NULL|NULL|z|c|d|e|6
SELECT lost FROM t;
--! UNRESOLVED_COLUMN

=== replace-using-and-on hudi
CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'old', 'a'), (2, 'old', 'a'), (3, 'old', 'b'), (4, 'old', NULL);
INSERT INTO t REPLACE USING (p) VALUES (1, 'new', 'a'), (5, 'new', 'a'), (6, 'new', NULL);
--> 5|0|2|3|0
INSERT INTO t AS old REPLACE ON old.id = s.key - 10 AND old.p <=> s.part (SELECT 14 AS key, 'on' AS text, CAST(NULL AS STRING) AS part) AS s;
--> 2|0|1|1|0
INSERT INTO t BY NAME REPLACE ON t.id = s.id (SELECT p, id, concat(v, '!') AS v FROM t WHERE id = 3) AS s;
INSERT INTO t REPLACE USING (v) VALUES (1, 'other', 'a');
--! DUPLICATE_KEY
INSERT INTO t REPLACE USING (nothing) VALUES (9, 'x', 'a');
--! nothing
INSERT INTO t BY NAME REPLACE WHERE id = 5 SELECT 'a' AS p, 5 AS id, 'where' AS v;
SELECT * FROM t;
--> 1|new|a
--> 3|old!|b
--> 5|where|a
--> 6|new|NULL
--> 14|on|NULL

=== changes hudi
CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET v = 'b';
SELECT max(_commit_timestamp) FROM t CHANGES FROM VERSION '$FIRST';
--= TIME
INSERT INTO t VALUES (2, 'c');
DESCRIBE HISTORY t LIMIT 1;
--= LAST
SELECT t.v, _change_type FROM t CHANGES FROM VERSION $FIRST TO VERSION $LAST;
--> a|insert
--> a|update_preimage
--> b|update_postimage
--> c|insert
SELECT v FROM t CHANGES FROM VERSION '$FIRST' EXCLUSIVE TO VERSION '$LAST' EXCLUSIVE;
--> a
--> b
SELECT v FROM t CHANGES FROM VERSION '$LAST' EXCLUSIVE;
--> (none)
SELECT v FROM t CHANGES FROM TIMESTAMP '$TIME' TO TIMESTAMP '$TIME';
--> a
--> b
SELECT (SELECT max(v) FROM t CHANGES FROM TIMESTAMP '$TIME' EXCLUSIVE c), count(*) FROM t CHANGES FROM TIMESTAMP '2000-01-01' TO TIMESTAMP '$TIME' EXCLUSIVE;
--> c|1
SELECT * FROM t CHANGES FROM VERSION $FIRST WITH (deduplicationMode = 'netChanges');
--! netChanges
