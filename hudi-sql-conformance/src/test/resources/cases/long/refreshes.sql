# Materialized views: their statements, what they refuse, and what becomes of them when a source changes shape.
=== only-refresh-changes-a-view hudi
CREATE TABLE sales (id INT, shop STRING, paid INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO sales VALUES (1, 'a', 10), (2, 'b', 5);
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT shop, sum(paid) AS total FROM sales GROUP BY shop;
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET total = 0;
--! HUDI_VIEW_READ_ONLY
MERGE INTO t USING sales ON false WHEN NOT MATCHED THEN INSERT *;
--! HUDI_VIEW_READ_ONLY
INSERT OVERWRITE t VALUES ('a', 1);
--! HUDI_VIEW_READ_ONLY
COPY INTO t FROM '$DIR' FILEFORMAT = JSON;
--! HUDI_VIEW_READ_ONLY
TRUNCATE TABLE t;
--! HUDI_VIEW_READ_ONLY
RESTORE TABLE t TO VERSION AS OF $FIRST;
--! HUDI_VIEW_READ_ONLY
REVERT COMMIT $FIRST ON t;
--! HUDI_VIEW_READ_ONLY
CALL rollback_to_instant(table => 't', instant_time => '$FIRST');
--! HUDI_VIEW_READ_ONLY
ALTER TABLE t ADD COLUMNS (note STRING);
--! HUDI_VIEW_READ_ONLY
CREATE OR REPLACE TABLE t USING hudi TBLPROPERTIES ($TYPE) AS SELECT 1 AS id;
--! HUDI_VIEW_READ_ONLY
CREATE OR REPLACE MATERIALIZED VIEW sales USING hudi AS SELECT 1 AS id;
--! HUDI_NOT_A_VIEW
REFRESH MATERIALIZED VIEW sales;
--! HUDI_NOT_A_VIEW
DROP MATERIALIZED VIEW sales;
--! HUDI_NOT_A_VIEW
# Upkeep and history work, and none shows the bookkeeping.
ALTER TABLE t ALTER COLUMN total COMMENT 'In cents';
INSERT INTO sales VALUES (3, 'a', 1);
OPTIMIZE t ZORDER BY (total);
REFRESH MATERIALIZED VIEW t;
--~ ^incremental\|.*\|1\|1\|0\|0\|0$
SELECT * FROM t VERSION AS OF $FIRST;
--> a|10
--> b|5
SELECT * FROM table_changes('t', $FIRST, $FIRST) WHERE shop = 'b';
--~ ^b\|5\|insert\|
SHOW COLUMNS IN t;
--> shop
--> total
CREATE TABLE copied USING hudi AS SELECT * FROM read_new('hudi', map('table', 't'));
SELECT * FROM copied;
--> a|11|insert
--> b|5|insert
CREATE TABLE alike LIKE t;
INSERT INTO alike VALUES ('c', 1);
CREATE TABLE cloned CLONE t;
INSERT INTO cloned VALUES ('c', 1);
SELECT sum(total) FROM cloned;
--> 17
VACUUM t RETAIN 0 HOURS;
SELECT * FROM t;
--> a|11
--> b|5

=== statements-on-views hudi
CREATE TABLE sales (id INT, shop STRING, paid INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE MATERIALIZED VIEW t USING hudi PARTITIONED BY (shop) COMMENT 'By shop' TBLPROPERTIES ($TYPE) AS
SELECT shop, avg(paid) AS mean FROM sales GROUP BY shop;
CREATE MATERIALIZED VIEW IF NOT EXISTS t USING hudi AS SELECT 1 AS one;
CREATE MATERIALIZED VIEW t USING hudi AS SELECT 1 AS one;
--! ALREADY_EXISTS
SHOW CREATE MATERIALIZED VIEW t;
--~ (?s)^CREATE MATERIALIZED VIEW \w+\.t\sUSING hudi\sPARTITIONED BY \(shop\).*\sAS SELECT shop, avg\(paid\) AS mean FROM sales GROUP BY shop$
INSERT INTO sales VALUES (1, 'a', 10), (2, '', 5), (3, NULL, 2);
SHOW MATERIALIZED VIEWS LIKE 't*';
--~ \A\w+\|t\|behind\|1\|\d{4}.*\|1 commit of \w+\.sales\z
EXPLAIN REFRESH MATERIALIZED VIEW t;
--~ (?s)Method: incremental.*by adding to counts and sums
REFRESH MATERIALIZED VIEW t;
--~ ^incremental
# An empty text and NULL share a partition, and are still two groups.
INSERT INTO sales VALUES (4, '', 6);
REFRESH MATERIALIZED VIEW t;
SELECT * FROM t;
--> a|10.0
--> NULL|5.5
--> NULL|2.0
SHOW MATERIALIZED VIEWS;
--~ \|t\|current\|0\|NULL\|
REFRESH MATERIALIZED VIEW t FULL;
--~ ^full
CREATE OR REPLACE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT id FROM sales ORDER BY paid LIMIT 1;
REFRESH MATERIALIZED VIEW t;
--~ ^none
DELETE FROM sales WHERE id = 3;
EXPLAIN REFRESH MATERIALIZED VIEW t;
--~ Incremental: never, as it has LIMIT
REFRESH MATERIALIZED VIEW t;
--~ ^full\|it has LIMIT
SELECT * FROM t;
--> 2
CREATE OR REPLACE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT id, current_date() AS day FROM sales;
REFRESH MATERIALIZED VIEW t;
--~ ^full\|it uses current_date
CREATE OR REPLACE MATERIALIZED VIEW t USING hudi AS SELECT * FROM t;
--! reads the view itself
CREATE TEMPORARY VIEW passing AS SELECT 1 AS id;
CREATE MATERIALIZED VIEW other USING hudi AS SELECT id FROM sales WHERE id IN (SELECT id FROM passing);
--! temporary view passing
CREATE MATERIALIZED VIEW other USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='paid') AS SELECT * FROM sales;
--! cannot have the property orderingFields
DROP MATERIALIZED VIEW t;
DROP MATERIALIZED VIEW IF EXISTS t;
SHOW MATERIALIZED VIEWS;
--> (none)

=== a-source-changes-shape hudi
CREATE TABLE sales (id INT, shop STRING, paid INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO sales VALUES (1, 'a', 10), (2, 'b', 5);
CREATE VIEW large AS SELECT shop, paid FROM sales WHERE paid > 6;
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT * FROM large;
ALTER TABLE sales ADD COLUMNS (note STRING);
INSERT INTO sales VALUES (3, 'c', 7, 'new');
OPTIMIZE sales ZORDER BY (paid);
DELETE FROM sales WHERE id = 1;
VACUUM sales RETAIN 0 HOURS;
--~ \.t\b
REFRESH MATERIALIZED VIEW t;
--~ ^incremental\|2 commits.*\|2\|0\|1\|1\|0$
CREATE OR REPLACE VIEW large AS SELECT shop, paid FROM sales WHERE paid > 4;
REFRESH MATERIALIZED VIEW t;
--~ ^full.*defined anew
ALTER TABLE sales RENAME COLUMN paid TO cents;
REFRESH MATERIALIZED VIEW t;
--! HUDI_VIEW_BROKEN.*paid
SHOW MATERIALIZED VIEWS;
--~ \|t\|broken\|
SELECT * FROM t;
--> b|5
--> c|7
# With another key, the view needs other bookkeeping.
CREATE OR REPLACE TABLE sales USING hudi TBLPROPERTIES (primaryKey='code', $TYPE) AS SELECT 'x' AS code, 'd' AS shop, 8 AS paid;
REFRESH MATERIALIZED VIEW t;
--~ ^full
UPDATE sales SET paid = 9;
REFRESH MATERIALIZED VIEW t;
--~ ^incremental
SELECT * FROM t;
--> d|9

=== a-view-keeps-its-database-and-settings hudi
CREATE TABLE events (id INT, at TIMESTAMP, code STRING) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
SET TIME ZONE 'Asia/Tokyo';
SET spark.sql.ansi.enabled = false;
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS
SELECT to_date(at) AS day, sum(CAST(code AS INT)) AS codes, count(*) AS n FROM events GROUP BY 1;
SET TIME ZONE 'UTC';
SET spark.sql.ansi.enabled = true;
INSERT INTO events VALUES (1, TIMESTAMP '2026-01-01 20:00:00', 'no number');
CREATE TEMPORARY VIEW events AS SELECT 1 AS other;
SELECT current_database();
--= HOME
USE default;
REFRESH MATERIALIZED VIEW $HOME.t;
--~ ^incremental
USE $HOME;
SELECT * FROM t;
--> 2026-01-02|NULL|1

=== rows-of-two-versions-never-fail-a-refresh hudi
CREATE TABLE stock (id INT, amount INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
CREATE TABLE packs (id INT, size INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO packs VALUES (1, 0);
SET spark.sql.ansi.enabled = true;
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT sum(amount DIV size) AS packs FROM stock JOIN packs USING (id);
UPDATE packs SET size = 2;
INSERT INTO stock VALUES (1, 6);
REFRESH MATERIALIZED VIEW t;
--~ ^full\|an expression failed
SELECT * FROM t;
--> 3

=== an-update-costs-only-the-columns-that-read-it hudi
CREATE TABLE sales (id INT, tags ARRAY<STRING>, paid INT, note STRING) USING hudi
TBLPROPERTIES (primaryKey='id', 'hoodie.spark.sql.merge.into.partial.updates'='true', $TYPE);
INSERT INTO sales VALUES (1, array('a'), 10, 'x'), (2, array('b', 'c'), 5, 'y');
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT explode(tags) AS tag, paid FROM sales;
UPDATE sales SET note = 'z';
REFRESH MATERIALIZED VIEW t;
--~ ^incremental.*no column that it reads\|0\|
UPDATE sales SET paid = 11 WHERE id = 1;
REFRESH MATERIALIZED VIEW t;
--~ ^incremental.*only the columns.*\|1\|1\|0\|0\|0$
# This key has two rows, which only their other columns tell apart.
UPDATE sales SET paid = 6 WHERE id = 2;
REFRESH MATERIALIZED VIEW t;
--~ ^incremental.*touched keys
# In a table that counts as large, a list is watched through the row's commit time.
SET spark.sql.autoBroadcastJoinThreshold = -1;
CREATE MATERIALIZED VIEW lists USING hudi AS SELECT tags, paid FROM sales;
UPDATE sales SET tags = array('d') WHERE id = 1;
REFRESH MATERIALIZED VIEW lists;
SELECT tags[0], paid FROM lists;
--> d|11
--> b|6
SELECT * FROM t;
--> a|11
--> b|6
--> c|6

=== rows-that-swap-a-value-do-not-cancel hudi
CREATE TABLE sales (id INT, shop STRING, price INT, amount INT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO sales VALUES (1, 'a', 1, 1), (2, 'a', 2, 2);
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT shop, max(price * amount) AS top FROM sales GROUP BY shop;
UPDATE sales SET amount = 3 - amount;
REFRESH MATERIALIZED VIEW t;
--~ ^incremental
SELECT * FROM t;
--> a|2

=== a-view-knows-whether-its-query-has-changed hudi
CREATE TABLE sales USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT 1 AS id;
CREATE VIEW codes AS SELECT * FROM sales JOIN VALUES (1, X'01') AS known(id, code) USING (id);
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES ($TYPE) AS SELECT id, hex(code) AS code FROM codes;
REFRESH MATERIALIZED VIEW t;
--~ ^none
CREATE OR REPLACE VIEW codes AS SELECT 2 AS id, X'02' AS code;
REFRESH MATERIALIZED VIEW t;
--~ ^full
SELECT * FROM t;
--> 2|02
CREATE MATERIALIZED VIEW stamps USING hudi AS SELECT id, _hoodie_commit_time AS changed FROM sales;
REFRESH MATERIALIZED VIEW stamps;
--~ ^none

=== no-length-or-property-changes-the-rows-of-a-view hudi
CREATE TABLE shops (code CHAR(3), name VARCHAR(2)) USING hudi TBLPROPERTIES ($TYPE);
INSERT INTO shops VALUES ('a', 'b');
CREATE MATERIALIZED VIEW t USING hudi TBLPROPERTIES (primaryKey='name', $TYPE) AS
SELECT code, name FROM shops UNION ALL SELECT 'c', concat(name, 'long') FROM shops;
SELECT length(code), name FROM t;
--> 3|b
--> 1|blong
CREATE MATERIALIZED VIEW plain USING hudi AS SELECT * FROM shops;
SELECT name FROM plain WHERE code = 'a';
--> b
INSERT INTO shops VALUES ('d', 'b');
REFRESH MATERIALIZED VIEW t;
--! HUDI_INVALID_VIEW.*gives the primary key b(long)? twice
ALTER TABLE shops ALTER COLUMN name TYPE VARCHAR(5);
REFRESH MATERIALIZED VIEW plain;
--! HUDI_VIEW_BROKEN.*name is VARCHAR\(2\), and its query now gives VARCHAR\(5\)
ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly'='true');
--! HUDI_INVALID_VIEW.*appendOnly
CREATE MATERIALIZED VIEW other USING hudi TBLPROPERTIES ('hoodie.spark.sql.insert.into.operation'='upsert') AS SELECT 1 AS id;
--! HUDI_INVALID_VIEW.*insert.into.operation
CREATE TABLE other USING hudi TBLPROPERTIES ('hudi-sql.view'='SELECT 2 AS id') AS SELECT 1 AS id;
--! that name is reserved
