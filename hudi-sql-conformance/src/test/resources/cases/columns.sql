=== swap-two-names hudi
CREATE TABLE t (id INT, a INT, b INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10, 100), (2, 20, 200);
UPDATE t SET a = 21 WHERE id = 2;
ALTER TABLE t RENAME COLUMN a TO x;
UPDATE t SET b = 101 WHERE id = 1;
ALTER TABLE t RENAME COLUMN b TO a;
ALTER TABLE t RENAME COLUMN x TO b;
SELECT id FROM t WHERE a > 150 AND b < 50;
--> 2
UPDATE t SET a = a + 1 WHERE b = 10;
INSERT INTO t VALUES (3, 30, 300);
SELECT id, b, a FROM t;
--> 1|10|102
--> 2|21|200
--> 3|30|300

=== a-dropped-column-does-not-come-back hudi
CREATE TABLE t (id INT, v STRING, secret STRING, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a', 's1', 1), (2, 'b', 's2', 1), (3, 'c', 's3', 2);
ALTER TABLE t RENAME COLUMN v TO w;
UPDATE t SET secret = 'logged' WHERE id = 3;
CACHE TABLE t;
ALTER TABLE t DROP COLUMNS IF EXISTS (secret, never);
ALTER TABLE t ADD COLUMN secret STRING AFTER w;
SELECT count(*) FROM t WHERE secret IS NULL;
--> 3
SELECT count(*) FROM t WHERE secret = 's1';
--> 0
UPDATE t SET w = 'set' WHERE id = 1;
INSERT INTO t VALUES (4, 'd', 'new', 1);
SELECT * FROM t;
--> 1|set|NULL|1
--> 2|b|NULL|1
--> 3|c|NULL|2
--> 4|d|new|1

=== evolve-a-version-6-table hudi
CREATE TABLE t (id INT, a STRING, n INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.write.table.version'='6', $TYPE);
INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2);
ALTER TABLE t RENAME COLUMN a TO b;
UPDATE t SET b = 'set' WHERE id = 1;
ALTER TABLE t RENAME COLUMN b TO c;
UPDATE t SET n = 3 WHERE id = 2;
SELECT * FROM t WHERE c IN ('set', 'b');
--> 1|set|1
--> 2|b|3

=== nested-fields hudi
CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRING, m: DECIMAL(5, 2)>, l ARRAY<STRUCT<x: INT, y: INT>>, m MAP<STRING, STRUCT<k: INT>>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, struct(1, 'b', 1.5), array(struct(2, 3)), map('q', struct(4)) FROM range(1, 3);
ALTER TABLE t ADD COLUMNS (s.c DATE FIRST, l.element.z STRING, m.value.j INT);
SELECT l.z[0], size(l.z) FROM t WHERE id = 1;
--> NULL|1
UPDATE t SET s.c = DATE '2020-01-02' WHERE id = 1;
ALTER TABLE t RENAME COLUMN s.a TO n;
ALTER TABLE t RENAME COLUMN l.element.x TO w;
ALTER TABLE t DROP COLUMN s.b;
ALTER TABLE t ADD COLUMN s.b STRING;
ALTER TABLE t ALTER COLUMN m.value.k TYPE BIGINT;
ALTER TABLE t RENAME COLUMN s TO r;
ALTER TABLE t ADD COLUMN s STRUCT<m: DECIMAL(20, 2)>;
ALTER TABLE t ALTER COLUMN r.m AFTER c;
UPDATE t SET r.n = 7 WHERE id = 2;
SELECT id, r.*, l[0].w, m['q'].k, s.m FROM t;
--> 1|2020-01-02|1.50|1|NULL|2|4|NULL
--> 2|NULL|1.50|7|NULL|2|4|NULL

=== widen-each-kind hudi
CREATE TABLE t (id INT, s SMALLINT, f FLOAT, d DECIMAL(5, 2), i INT, n INT, v VARCHAR(2), big BIGINT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 1, 1.1, 1.25, 9, 1, 'ab', 1), (2, 2, 2.2, 2.25, 10, 2, 'cd', 2);
UPDATE t SET s = 3 WHERE id = 2;
ALTER TABLE t ALTER COLUMN s TYPE INT;
ALTER TABLE t ALTER COLUMN f TYPE DOUBLE;
ALTER TABLE t ALTER COLUMN d TYPE DECIMAL(20, 4);
ALTER TABLE t ALTER COLUMN i TYPE STRING;
ALTER TABLE t ALTER COLUMN n TYPE DECIMAL(12, 1);
ALTER TABLE t ALTER COLUMN v TYPE VARCHAR(3);
ALTER TABLE t ALTER COLUMN id TYPE BIGINT;
ALTER TABLE t ALTER COLUMN big TYPE DOUBLE;
--! big from BIGINT to DOUBLE
ALTER TABLE t ALTER COLUMN id TYPE STRING;
--! primary key
SELECT id FROM t WHERE i < '2' AND f = 2.2D;
--> 2
INSERT INTO t (id) VALUES (1);
--! duplicate
UPDATE t SET v = 'long' WHERE id = 1;
--! length
UPDATE t SET v = 'abc', s = 100000 WHERE id = 1;
SELECT * FROM t;
--> 1|100000|1.1|1.2500|9|1.0|abc|1
--> 2|3|2.2|2.2500|10|2.0|cd|2

=== columns-with-a-role-stay hudi
CREATE TABLE t (k STRUCT<id: INT>, ts INT, p INT, q INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='k.id', orderingFields='ts', 'hudi-sql.constraint.small'='q < 9', $TYPE);
ALTER TABLE t RENAME COLUMN k TO j;
--! primary key
ALTER TABLE t DROP COLUMN ts;
--! ordering
ALTER TABLE t DROP COLUMN p;
--! partitioned
ALTER TABLE t ALTER COLUMN p TYPE BIGINT;
--! partitioned
ALTER TABLE t RENAME COLUMN q TO r;
--! constraint small
ALTER TABLE t ADD COLUMN _hoodie_commit_time STRING;
--! meta column
ALTER TABLE t ADD COLUMN Q INT;
--! exists
ALTER TABLE t ADD COLUMN m MAP<INT, INTERVAL DAY>;
--! NOT_STORABLE.*column m
INSERT INTO t VALUES (struct(1), 5, 1, 1);
ALTER TABLE t ALTER COLUMN ts TYPE BIGINT;
INSERT INTO t VALUES (struct(1), 4, 1, 2);
INSERT INTO t VALUES (struct(1), 5000000000, 1, 3);
SELECT ts, q FROM t;
--> 5000000000|3

=== order-defaults-and-not-null hudi
CREATE TABLE t (id INT, v STRING, c CHAR(3)) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
ALTER TABLE t ADD COLUMN early INT NOT NULL;
INSERT INTO t VALUES (1, NULL, 'a', 1);
ALTER TABLE t ADD COLUMN late INT NOT NULL;
--! has rows
ALTER TABLE t ALTER COLUMN early DROP NOT NULL;
ALTER TABLE t ADD COLUMN state VARCHAR(5) DEFAULT 'new' FIRST;
ALTER TABLE t ALTER COLUMN state SET DEFAULT 'later';
ALTER TABLE t ALTER COLUMN early SET DEFAULT 'text';
--! early
ALTER TABLE t ALTER COLUMN v SET NOT NULL;
--! has NULL
UPDATE t SET v = 'x';
ALTER TABLE t ALTER COLUMN v SET NOT NULL;
INSERT INTO t (id) VALUES (2);
--! \bv\b.*NULL
INSERT INTO t (id, v) VALUES (2, 'y');
ALTER TABLE t ALTER COLUMN state DROP DEFAULT;
ALTER TABLE t ALTER COLUMN id AFTER v;
INSERT INTO t (id, v) VALUES (3, 'z');
SELECT state, v, id, length(c) FROM t;
--> new|x|1|3
--> later|y|2|NULL
--> NULL|z|3|NULL
INSERT INTO t VALUES ('s', 'w', 4, 'abc', NULL);
SELECT * FROM t WHERE id = 4;
--> s|w|4|abc|NULL

=== replace-columns-keeps-by-name hudi
CREATE TABLE t (id INT, a STRING, n INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'a', 2);
ALTER TABLE t REPLACE COLUMNS (n BIGINT, id INT, b STRING);
SELECT * FROM t;
--> 2|1|NULL
CREATE OR REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, 'again' AS a, array(n) AS n FROM t;
UPDATE t SET a = upper(a);
SELECT id, a, n[0] FROM t;
--> 1|AGAIN|2

=== schema-evolution-in-merge hudi
CREATE TABLE t (id INT, keep STRING DEFAULT 'd', s STRUCT<a: INT>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 'k1', struct(1)), (2, 'k2', struct(2));
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, raise_error('boom') IS NULL AS lost) u ON t.id = u.id WHEN MATCHED THEN UPDATE SET *;
--! boom
MERGE WITH SCHEMA EVOLUTION INTO t AS x USING (SELECT id * 2 - 1 AS id, named_struct('b', 'new', 'a', 9) AS s FROM t) u ON x.id = u.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
MERGE WITH SCHEMA EVOLUTION INTO t AS x USING (SELECT 2 AS id, 5 AS n, 6 AS unused) u ON x.id = u.id WHEN MATCHED THEN UPDATE SET x.n = u.n + 1;
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 2 AS id) u ON t.id = u.id WHEN MATCHED THEN UPDATE SET typo = 1;
--! typo
SHOW COLUMNS IN t;
--> id
--> keep
--> s
--> n
SELECT id, keep, s.a, s.b, n FROM t;
--> 1|k1|9|new|NULL
--> 2|k2|2|NULL|6
--> 3|d|9|new|NULL

=== constraints-hold-everywhere hudi
CREATE TABLE t (id INT, lo INT, s STRUCT<hi: INT>) USING hudi LOCATION '$DIR/t' TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 1, struct(5)), (2, NULL, NULL);
ALTER TABLE t ADD CONSTRAINT Ordered CHECK (lo <= s.hi);
ALTER TABLE t ADD CONSTRAINT ordered CHECK (lo > 0);
--! has one of that name
ALTER TABLE t ADD CONSTRAINT dice CHECK (rand() < 2);
--! row alone
ALTER TABLE t ADD CONSTRAINT unknown CHECK (nope > 0);
--! nope
ALTER TABLE t ADD CONSTRAINT number CHECK (lo);
--! BOOLEAN
INSERT INTO hudi.`$DIR/t` VALUES (3, 9, struct(1));
--! ordered
INSERT OVERWRITE t VALUES (3, 9, struct(1));
--! ordered
MERGE INTO t USING (SELECT 1 AS id) u ON t.id = u.id WHEN MATCHED THEN UPDATE SET lo = 6;
--! ordered
DROP TABLE t;
CREATE TABLE t USING hudi LOCATION '$DIR/t';
UPDATE t SET s.hi = 0 WHERE id = 1;
--! ordered
ALTER TABLE t DROP CONSTRAINT other;
--! does not exist
ALTER TABLE t DROP CONSTRAINT IF EXISTS other;
UPDATE t SET lo = 5;
SELECT id, lo FROM t;
--> 1|5
--> 2|5

=== rename-beside-every-type hudi
CREATE TABLE t (id INT, a TIMESTAMP_NTZ, l ARRAY<TIMESTAMP_NTZ>, ts TIMESTAMP, b BINARY, y BOOLEAN, d DECIMAL(30, 2)) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, TIMESTAMP_NTZ '2020-01-02 03:04:05', NULL, NULL, X'61', true, 1);
ALTER TABLE t RENAME COLUMN a TO local;
ALTER TABLE t RENAME COLUMN d TO e;
UPDATE t SET y = false;
SELECT hour(local), e FROM t;
--> 3|1.00

=== history-across-renames hudi
CREATE TABLE t (id INT, a INT, b INT, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, 10, 100, 1), (2, 20, 200, 2);
SELECT max(_hoodie_commit_time) FROM t;
--= V
ALTER TABLE t DROP COLUMN a;
ALTER TABLE t RENAME COLUMN b TO a;
ALTER TABLE t ADD COLUMN b INT AFTER a;
UPDATE t SET b = 7 WHERE id = 1;
SELECT id, a, b FROM t VERSION AS OF $V;
--> 1|10|100
--> 2|20|200
CACHE TABLE t;
RESTORE TABLE t TO VERSION AS OF $V;
UPDATE t SET a = a + 1 WHERE b = 200;
SELECT id, a, b FROM t;
--> 1|10|100
--> 2|21|200
CACHE TABLE t;
CREATE OR REPLACE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, b AS x, a AS y, p FROM t;
SELECT id, x FROM t;
--> 1|100
--> 2|200

=== widen-no-decimal-to-an-integer hudi
CREATE TABLE t (d DECIMAL(5, 0)) USING hudi TBLPROPERTIES ($TYPE);
ALTER TABLE t ALTER COLUMN d TYPE BIGINT;
--! stored values could change or be unreadable

=== defaults-of-char-and-varchar hudi
CREATE TABLE t (id INT, v VARCHAR(5) NOT NULL DEFAULT 'new', c CHAR(3) DEFAULT 'a') USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t BY NAME SELECT 1 AS id;
INSERT INTO t BY NAME SELECT 'toolong' AS V, 2 AS id;
--! (?i)length
INSERT INTO t (id) VALUES (2);
MERGE INTO t USING (SELECT 3 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
INSERT INTO t VALUES (4, 'x', 'y'), (5, DEFAULT, DEFAULT);
UPDATE t SET v = DEFAULT, c = DEFAULT WHERE id = 4;
SELECT v, concat(c, '.'), count(*) FROM t WHERE c = 'a' GROUP BY ALL;
--> new|a  .|5
