# Tables of other shapes than orders.sql. Each has a statement that loads it and one or two that change it.
# Unpartitioned, with random string keys and an ordering field: no file can be ruled out.
-- prepare
CREATE OR REPLACE TEMP VIEW events AS
SELECT md5(CAST(id AS STRING)) AS key, id AS n, concat('name-', pmod(xxhash64(id), 100000)) AS name, pmod(xxhash64(id, 1), 1000) AS score, 1L AS ts
FROM range(0, $ROWS + $ROWS DIV 100, 1, 4)
-- time random_keys_load
CREATE TABLE random_keys USING hudi TBLPROPERTIES (primaryKey='key', orderingFields='ts', $TYPE) AS SELECT * FROM events WHERE n < $ROWS
-- time random_keys_merge
MERGE INTO random_keys t USING (SELECT key, n, name, score + 1 AS score, 2L AS ts FROM events WHERE n % 50 = 0) s ON t.key = s.key
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
-- check random_keys_read
SELECT count(*), sum(score), sum(ts) FROM random_keys
# Structs, lists and maps.
-- time nested_load
CREATE TABLE nested USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS
SELECT id, named_struct('name', concat('n', id % 5000), 'home', named_struct('city', concat('c', id % 300), 'zip', id % 9000)) AS who,
       array(id % 7, id % 11, id % 13) AS marks, map('a', id % 5, 'b', id % 3) AS counts
FROM range(0, $ROWS DIV 2, 1, 4)
-- time nested_update
UPDATE nested SET who.home.zip = 0 WHERE id % 20 = 1
-- check nested_read
SELECT sum(who.home.zip), sum(marks[1]), sum(counts['b']) FROM nested
# 200 columns.
-- time wide_load
CREATE TABLE wide USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, $WIDE FROM range(0, $ROWS DIV 10, 1, 4)
-- time wide_update
UPDATE wide SET c7 = c7 + 1, c150 = 0 WHERE c3 % 20 = 1
-- time wide_merge
MERGE INTO wide t USING (SELECT id * 50 AS id FROM range($ROWS DIV 500)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET c199 = 1
-- check wide_read
SELECT sum(c7), sum(c150), sum(c199) FROM wide
# 2,000 partitions.
-- time partitions_load
CREATE TABLE partitions USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', $TYPE) AS
SELECT id, id % 1000 AS v, CAST(id * 2000 DIV ($ROWS DIV 10) AS INT) AS p FROM range(0, $ROWS DIV 10, 1, 4)
-- time partitions_merge
MERGE INTO partitions t USING (SELECT id, -1L AS v, CAST(id * 2000 DIV ($ROWS DIV 10) AS INT) AS p FROM range($ROWS DIV 1000)) s ON t.id = s.id AND t.p = s.p
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
-- check partitions_read
SELECT count(*), sum(v) FROM partitions WHERE p < 40
# No key, and changes that all fall in one file.
-- time keyless_load
CREATE TABLE keyless USING hudi TBLPROPERTIES ($TYPE) AS SELECT n, name, score FROM events WHERE n < $ROWS
-- time hot_file_update
UPDATE keyless SET score = score + 1 WHERE n < $ROWS DIV 20
-- time keyless_delete
DELETE FROM keyless WHERE score % 100 = 3
-- check keyless_read
SELECT count(*), sum(score) FROM keyless
# Random text keys, an ordering field and nested columns at once.
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/profiles' USING parquet
SELECT md5(concat('p', id)) AS key, id AS n, 1000 + pmod(xxhash64(id, 1), 1000) AS ts,
       named_struct('name', concat('name-', pmod(xxhash64(id, 2), 50000)),
                    'home', named_struct('city', concat('city-', pmod(xxhash64(id, 3), 300)), 'zip', CAST(pmod(xxhash64(id, 4), 90000) AS INT))) AS who,
       array(concat('tag-', pmod(xxhash64(id, 5), 40)), concat('tag-', pmod(xxhash64(id, 6), 40))) AS tags,
       map('visits', pmod(xxhash64(id, 7), 100), 'orders', pmod(xxhash64(id, 8), 10)) AS counts,
       pmod(xxhash64(id, 9), 100000) / 100.0D AS balance
FROM range(0, $ROWS DIV 2 + $ROWS DIV 20, 1, 4)
-- prepare
CREATE OR REPLACE TEMP VIEW people USING parquet OPTIONS (path '$DATA/profiles')
-- time profiles_load
CREATE TABLE profiles USING hudi TBLPROPERTIES (primaryKey='key', orderingFields='ts', $TYPE) AS SELECT * FROM people WHERE n < $ROWS DIV 2
-- time profiles_insert
INSERT INTO profiles SELECT * FROM people WHERE n >= $ROWS DIV 2
-- time profiles_update
UPDATE profiles SET balance = balance + 1
-- time profiles_delete
DELETE FROM profiles WHERE n % 1000 = 7
-- check profiles_read
SELECT count(*), sum(CAST(balance AS DECIMAL(12, 2))), sum(who.home.zip), sum(counts['orders']), max(tags[1]) FROM profiles
