# VARIANT columns, stored as Hudi stores them.
=== every-change-of-rows hudi
CREATE TABLE t (id INT, doc VARIANT, n INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', orderingFields='n', $TYPE);
INSERT INTO t VALUES (1, parse_json('{"a":1,"b":[true,"x"]}'), 0, 'a'), (2, NULL, 0, 'a'), (3, parse_json('null'), 0, 'a'), (4, parse_json('4.5'), 0, 'b');
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET doc = parse_json('{"a":2}') WHERE id = 2;
UPDATE t SET n = 1 WHERE try_variant_get(doc, '$.a', 'int') = 1;
--> 1|1|0|0|0
INSERT INTO t VALUES (4, parse_json('"late"'), -1, 'b'), (5, parse_json('5'), 1, 'b'), (5, parse_json('[5]'), 2, 'b');
MERGE INTO t USING (SELECT * FROM VALUES (3, '{"c":3}'), (6, '6') AS s(id, text)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET doc = parse_json(text), p = 'b' WHEN NOT MATCHED THEN INSERT (id, doc, n, p) VALUES (s.id, parse_json(text), 0, 'a');
DELETE FROM t WHERE schema_of_variant(doc) = 'BIGINT';
--> 1|0|1|0|0
SELECT id, to_json(doc), n, p FROM t;
--> 1|{"a":1,"b":[true,"x"]}|1|a
--> 2|{"a":2}|0|a
--> 3|{"c":3}|0|b
--> 4|4.5|0|b
--> 5|[5]|2|b
SELECT id FROM t VERSION AS OF '$FIRST' WHERE is_variant_null(doc) OR doc IS NULL;
--> 2
--> 3
SELECT _change_type, to_json(doc) FROM table_changes('t', '$FIRST') WHERE id = 2;
--> insert|NULL
--> update_preimage|NULL
--> update_postimage|{"a":2}
--? try_variant_get(doc, '$.a', 'int') = 2
--? doc IS NOT NULL

=== nested hudi
CREATE TABLE t (id INT, s STRUCT<v: VARIANT, n: INT>, a ARRAY<VARIANT>, m MAP<STRING, VARIANT>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t SELECT id, named_struct('v', parse_json(string(id)), 'n', 0), array(parse_json('{"k":1}'), NULL), map('k', parse_json('[1]'), 'none', NULL) FROM range(3);
INSERT INTO t VALUES (3, NULL, array(), NULL);
UPDATE t SET s.n = 1, a = array(a[1], s.v) WHERE id = 1;
UPDATE t SET s.v = m['k'] WHERE id = 2;
SELECT id, to_json(s), to_json(a), to_json(m['k']) FROM t;
--> 0|{"v":0,"n":0}|[{"k":1},null]|[1]
--> 1|{"v":1,"n":1}|[null,1]|[1]
--> 2|{"v":[1],"n":0}|[{"k":1},null]|[1]
--> 3|NULL|[]|NULL
SELECT to_json(s.v) FROM t WHERE id = 2;
--> [1]

=== upkeep-and-new-columns hudi
CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, parse_json(concat('{"id":', id, '}')) AS doc, 1 AS n FROM range(3);
DESCRIBE HISTORY t LIMIT 1;
--= FIRST
UPDATE t SET doc = parse_json('0') WHERE id = 0;
RESTORE TABLE t TO VERSION AS OF '$FIRST';
ALTER TABLE t ADD COLUMN more VARIANT;
UPDATE t SET more = doc WHERE id = 1;
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 2 AS id, parse_json('"new"') AS third) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
SELECT id, to_json(doc), n, to_json(more), to_json(third) FROM t;
--> 0|{"id":0}|1|NULL|NULL
--> 1|{"id":1}|1|{"id":1}|NULL
--> 2|{"id":2}|1|NULL|"new"
OPTIMIZE t ZORDER BY (id);
ALTER TABLE t RENAME COLUMN n TO m;
--! both a VARIANT and a column that was renamed
ALTER TABLE t DROP COLUMN third;
--! both a VARIANT and a column that was renamed
UPDATE t SET n = 2 WHERE id = 2;
VACUUM t RETAIN 0 HOURS;
SELECT id, to_json(doc), n, to_json(more) FROM t;
--> 0|{"id":0}|1|NULL
--> 1|{"id":1}|1|{"id":1}
--> 2|{"id":2}|2|NULL
SHOW CREATE TABLE t;
--~ doc VARIANT

=== loaded-and-captured hudi
CREATE TABLE t (id INT, doc VARIANT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.table.cdc.enabled'='true', $TYPE);
INSERT OVERWRITE DIRECTORY '$DIR/json' USING text SELECT '{"id":1,"doc":{"a":[1,"x"]}}' UNION ALL SELECT '{"id":2,"doc":"text"}' UNION ALL SELECT '{"id":3,"doc":null}';
COPY INTO t FROM '$DIR/json' FILEFORMAT = JSON;
INSERT OVERWRITE DIRECTORY '$DIR/parquet' USING parquet SELECT 4 AS id, parse_json('{"b":4}') AS doc;
COPY INTO t FROM '$DIR/parquet' FILEFORMAT = PARQUET;
INSERT OVERWRITE DIRECTORY '$DIR/csv' USING text SELECT 'id,doc\n5,"{""c"":5}"';
COPY INTO t FROM '$DIR/csv' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true');
UPDATE t SET doc = parse_json('[2]') WHERE to_json(doc) = '"text"';
SELECT id, to_json(doc) FROM t;
--> 1|{"a":[1,"x"]}
--> 2|[2]
--> 3|NULL
--> 4|{"b":4}
--> 5|{"c":5}

=== where-a-variant-cannot-stand hudi
CREATE TABLE u (id INT, doc VARIANT) USING hudi TBLPROPERTIES (primaryKey='doc');
--! HUDI_.*doc
CREATE TABLE u (id INT, doc VARIANT) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='doc');
--! HUDI_.*doc
CREATE TABLE u (id INT, doc VARIANT) USING hudi PARTITIONED BY (doc);
--! doc|VARIANT
CREATE TABLE t (id INT, doc VARIANT) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO t VALUES (1, parse_json('1'));
OPTIMIZE t ZORDER BY (doc);
--! HUDI_.*doc
CREATE INDEX record_index ON t (id);
CREATE INDEX by_doc ON t (doc);
--! HUDI_.*doc
ALTER TABLE t ALTER COLUMN doc TYPE STRING;
--! doc

=== iceberg-cannot-show-them hudi
CREATE TABLE u (id INT, doc VARIANT) USING hudi TBLPROPERTIES ('hudi-sql.iceberg'='true', $TYPE);
--! HUDI_UNSUPPORTED_FEATURE.*VARIANT column doc
CREATE TABLE u (id INT, docs ARRAY<VARIANT>) USING hudi TBLPROPERTIES ($TYPE);
ALTER TABLE u SET TBLPROPERTIES ('hudi-sql.iceberg'='true');
--! HUDI_UNSUPPORTED_FEATURE.*VARIANT column docs
INSERT INTO u VALUES (1, NULL);
CREATE TABLE t (id INT) USING hudi TBLPROPERTIES ('hudi-sql.iceberg'='true', $TYPE);
ALTER TABLE t ADD COLUMN doc VARIANT;
--! HUDI_UNSUPPORTED_FEATURE.*VARIANT column doc
INSERT INTO t VALUES (1);
SELECT * FROM t;
--> 1
