# Names and map keys that Avro has no place for, through a table's life.
=== odd-key-ordering-and-partition hudi
CREATE TABLE o (`Order, ID` INT, `line (no.)` INT, `seen at` STRUCT<`day.no`: INT>, `a``b` STRING, `my part` STRING, PRIMARY KEY (`Order, ID`, `line (no.)`))
USING hudi PARTITIONED BY (`my part`) TBLPROPERTIES (orderingFields='seen at.`day.no`', 'hoodie.table.cdc.enabled'='true', $TYPE);
INSERT INTO o VALUES (1, 1, struct(5), 'first', 'x'), (2, 1, struct(5), 'second', 'y');
SELECT version FROM (DESCRIBE HISTORY o LIMIT 1);
--= FIRST
INSERT INTO o VALUES (1, 1, struct(4), 'older', 'x'), (2, 1, struct(6), 'newer', 'y');
MERGE INTO o USING (SELECT 1 AS `Order, ID`) s ON o.`Order, ID` = s.`Order, ID` WHEN MATCHED THEN UPDATE SET `my part` = 'z';
SELECT `Order, ID`, `seen at`.`day.no`, `a``b` FROM o WHERE `my part` > 'x';
--> 1|5|first
--> 2|6|newer
SHOW PARTITIONS o PARTITION (`my part` = 'y');
--> my part=y
SHOW CREATE TABLE o;
--~ 'primaryKey' = '`Order, ID`,`line \(no\.\)`'
DESCRIBE o;
--~ my part
DESCRIBE DETAIL o;
--~ Order, ID
SELECT `a``b`, _change_type FROM table_changes('o', '$FIRST') WHERE `Order, ID` = 2;
--> second|insert
--> second|update_preimage
--> newer|update_postimage
SELECT get_json_object(after, "$['seen at']['day.no']") FROM hudi_table_changes('o', 'cdc', '$FIRST') WHERE op = 'u';
--> 6
UPDATE o SET `seen at`.`day.no` = NULL;
--! NULL_VALUE.*`seen at`.`day.no`
INSERT INTO o VALUES (NULL, NULL, struct(1), '', 'x');
--! NULL_KEY.*Order, ID, line
ALTER TABLE o RENAME COLUMN `my part` TO p;
--! my part.*partitioned
CREATE TABLE twin LIKE o;
INSERT INTO twin SELECT * FROM o VERSION AS OF '$FIRST';
ALTER TABLE twin DROP PARTITION (`my part` = 'x');
SELECT `a``b` FROM twin JOIN (SELECT 'y' AS p, rand() AS r) s ON `my part` = p WHERE r < 2;
--> second
RESTORE TABLE o TO VERSION AS OF $FIRST;
OPTIMIZE o ZORDER BY (`a``b`, `line (no.)`);
SELECT `a``b`, `my part` FROM o;
--> first|x
--> second|y
CHECK TABLE o;

=== names-that-look-alike hudi
CREATE TABLE o USING hudi TBLPROPERTIES (primaryKey='a b', 'hoodie.parquet.small.file.limit'='0', $TYPE) AS
SELECT 1 AS `a b`, 2 AS `a-b`, 3 AS a_b, 4 AS `a.b`, named_struct('b', 5) AS a, 6 AS `😀`;
INSERT INTO o VALUES (11, 12, 13, 14, struct(15), NULL);
SELECT min(`a.b`), max(`a-b`), count(`😀`), max(a.b) FROM o;
--> 4|12|1|15
SELECT `a b` FROM o WHERE `a.b` = 4 AND `😀` IS NOT NULL;
--> 1
EXPLAIN SELECT * FROM o WHERE `a.b` = 4;
--~ skipped by statistics: 1
SELECT `A B` FROM o ORDER BY `a.b` DESC LIMIT 1;
--> 11
ALTER TABLE o ADD COLUMN a_b_806c5cd3 INT;
--! NOT_STORABLE.*a_b_806c5cd3.*a b
UPDATE o SET `a.b` = 7 WHERE a.b = 5;
ALTER TABLE o RENAME COLUMN `a.b` TO `50%`;
ALTER TABLE o RENAME COLUMN a.b TO `b c`;
ALTER TABLE o DROP COLUMN `a-b`;
ALTER TABLE o ADD COLUMNS (`a-b` INT, `a.b` INT DEFAULT 9);
ALTER TABLE o ALTER COLUMN `50%` TYPE BIGINT;
ALTER TABLE o ALTER COLUMN `50%` SET NOT NULL;
MERGE WITH SCHEMA EVOLUTION INTO o USING (SELECT 11 AS `a b`, 'n' AS `new one`) s ON o.`a b` = s.`a b` WHEN MATCHED THEN UPDATE SET *;
SELECT `a b`, `a-b`, `a.b`, `50%`, a.`b c`, `new one` FROM o WHERE `50%` > 5 AND `a-b` IS NULL;
--> 1|NULL|9|7|5|NULL
--> 11|NULL|9|14|15|n
INSERT OVERWRITE DIRECTORY '$DIR/in' USING csv OPTIONS (header = 'true') SELECT 21 AS `a b`, 1 AS `50%`, 'kg' AS `unit (SI)`;
COPY INTO o FROM '$DIR/in' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true', 'mergeSchema' = 'true');
SELECT `unit (SI)` FROM o WHERE `a b` = 21;
--> kg

=== maps-within-maps hudi
CREATE TABLE m (id INT, ts INT, small MAP<TINYINT, MAP<STRING, MAP<BOOLEAN, DOUBLE>>>, wide MAP<STRUCT<`x y`: BINARY, at: TIMESTAMP_NTZ>, STRUCT<a: INT, b: STRING>>,
  listed ARRAY<MAP<DECIMAL(5, 2), TIMESTAMP_NTZ>>)
USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', 'hoodie.table.cdc.enabled'='true', $TYPE);
INSERT INTO m VALUES (1, 1, map(1Y, map('a', map(true, 1.5D)), 2Y, NULL), map(struct(X'61', TIMESTAMP_NTZ'2026-01-01 00:00:00'), struct(1, 'b')), array(map(1.25, NULL), NULL)),
  (2, 1, map(), NULL, array()), (3, 1, NULL, NULL, NULL);
UPDATE m SET listed = array(map(2.5, TIMESTAMP_NTZ'2026-02-02 00:00:00')) WHERE id = 2;
SELECT version FROM (DESCRIBE HISTORY m LIMIT 1);
--= UPDATED
DELETE FROM m WHERE id = 3;
SELECT id, small, listed FROM m;
--> 1|{1:{"a":{true:1.5}},2:null}|[{1.25:null},null]
--> 2|{}|[{2.50:2026-02-02 00:00:00}]
SELECT get_json_object(after, '$.listed[0][0].key') FROM hudi_table_changes('m', 'cdc', 'earliest') WHERE ts_ms = '$UPDATED';
--> 2.5
ALTER TABLE m RENAME COLUMN wide.value.b TO `b 2`;
ALTER TABLE m ALTER COLUMN wide.value.a TYPE BIGINT;
ALTER TABLE m ADD COLUMNS (wide.value.c INT, more MAP<BIGINT, INT>);
ALTER TABLE m DROP COLUMN wide.key.at;
--! key
SELECT map_keys(wide)[0].at, map_values(wide)[0], more FROM m WHERE id = 1;
--> 2026-01-01 00:00:00|{"a":1,"b 2":"b","c":null}|NULL
INSERT OVERWRITE DIRECTORY '$DIR/in' USING json SELECT 4 AS id, 1 AS ts, map(5L, 6) AS more;
COPY INTO m FROM '$DIR/in' FILEFORMAT = JSON;
OPTIMIZE m;
SELECT id, more[5], wide[named_struct('x y', X'61', 'at', TIMESTAMP_NTZ'2026-01-01 00:00:00')].`b 2` FROM m;
--> 1|NULL|b
--> 2|NULL|NULL
--> 4|6|NULL
ALTER TABLE m ADD COLUMN spans MAP<INTERVAL DAY, INT>;
--! NOT_STORABLE.*spans
