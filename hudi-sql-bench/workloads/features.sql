# One use of each feature, for comparing interfaces and sizes: --engines ours,pyspark,jdbc.
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/trips' USING parquet
SELECT id AS trip_id, timestamp_seconds(1767225600 + id * 691200 DIV $ROWS) AS started, concat('town ', pmod(xxhash64(id, 1), 500)) AS town,
       pmod(xxhash64(id, 2), $ROWS DIV 20) AS rider, CAST(pmod(xxhash64(id, 3), 9000) / 100 AS DECIMAL(9, 2)) AS fare,
       pmod(xxhash64(id, 4), 40000) / 1000D AS km, CAST(1 + pmod(xxhash64(id, 5), 4) AS INT) AS seats, md5(CAST(id AS STRING)) AS receipt
FROM range(0, $ROWS, 1, 4)
-- prepare
CREATE OR REPLACE TEMP VIEW source AS SELECT * FROM parquet.`$DATA/trips`
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/landed' USING csv OPTIONS (header 'true')
SELECT trip_id, town, rider, IF(trip_id % 1000 = 7, 'n/a', CAST(fare AS STRING)) AS fare, km, receipt FROM source
-- time ctas_by_day
CREATE TABLE trips USING hudi PARTITIONED BY (days(started)) TBLPROPERTIES (primaryKey='trip_id', $TYPE) AS SELECT * FROM source
-- time ctas_clustered
CREATE TABLE by_town USING hudi CLUSTER BY (town) TBLPROPERTIES (primaryKey='trip_id', $TYPE) AS SELECT * FROM source
-- prepare
CREATE TABLE priced (n BIGINT GENERATED ALWAYS AS IDENTITY, trip_id BIGINT, fare DECIMAL(9, 2) CHECK (fare >= 0), seats INT,
  total DECIMAL(20, 2) GENERATED ALWAYS AS (fare * seats)) USING hudi TBLPROPERTIES (primaryKey='trip_id', $TYPE)
-- time insert_computed
INSERT INTO priced (trip_id, fare, seats) SELECT trip_id, fare, seats FROM source
-- check query_one_day
SELECT count(*), sum(seats) FROM trips WHERE started >= TIMESTAMP '2026-01-03' AND started < TIMESTAMP '2026-01-04'
-- check query_one_town
SELECT count(*), sum(seats) FROM by_town WHERE town = 'town 77'
-- time create_view
CREATE MATERIALIZED VIEW towns USING hudi TBLPROPERTIES ($TYPE) AS SELECT town, count(*) AS trips, sum(fare) AS fares FROM trips GROUP BY town
-- time clone
CREATE TABLE trial CLONE trips
-- time show_to_iceberg
ALTER TABLE trial SET TBLPROPERTIES ('hudi-sql.iceberg' = 'true')
-- time update_shown
UPDATE trial SET fare = fare + 1 WHERE rider % 100 = 1
-- prepare
CREATE TABLE follower USING hudi TBLPROPERTIES (primaryKey='trip_id', $TYPE) AS SELECT * FROM source WHERE false
-- time follow_all
INSERT INTO follower SELECT trip_id, started, town, rider, fare, km, seats, receipt FROM read_new('hudi', map('table', 'trips'))
-- time dry_run
DRY RUN UPDATE trips SET fare = fare + 1 WHERE rider % 100 = 1
-- time update
UPDATE trips SET fare = fare + 1 WHERE rider % 100 = 1
-- time history
SELECT max(version) FROM (DESCRIBE HISTORY trips)
-- check table_changes
SELECT count(*), sum(seats) FROM table_changes('trips', $ANSWER)
-- time follow_changes
MERGE INTO follower t USING read_new('hudi', map('table', 'trips')) s ON t.trip_id = s.trip_id
WHEN MATCHED AND s._change_type = 'delete' THEN DELETE
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED AND s._change_type != 'delete' THEN INSERT *
-- time refresh_view
REFRESH MATERIALIZED VIEW towns
-- prepare
SELECT max(version) FROM (DESCRIBE HISTORY trips)
-- time revert
REVERT COMMIT $ANSWER ON trips
-- time delete
DELETE FROM trips WHERE rider % 100 = 2
-- prepare
SELECT min(version) FROM (DESCRIBE HISTORY trips)
-- time restore
RESTORE TABLE trips TO VERSION AS OF $ANSWER
-- time merge_new_column
MERGE WITH SCHEMA EVOLUTION INTO trips t USING (SELECT *, 5 AS stars FROM source WHERE rider % 100 = 3) s ON t.trip_id = s.trip_id
WHEN MATCHED THEN UPDATE SET *
-- time rename_column
ALTER TABLE trips RENAME COLUMN km TO distance
-- time add_constraint
ALTER TABLE trips ADD CONSTRAINT seated CHECK (seats > 0)
-- time analyze
ANALYZE TABLE trips COMPUTE STATISTICS FOR ALL COLUMNS
-- time create_index
CREATE INDEX record_index ON follower (trip_id)
-- time check_table
CHECK TABLE trips
-- prepare
INSERT INTO by_town SELECT trip_id + $ROWS, started, town, rider, fare, km, seats, receipt FROM source WHERE rider % 5 = 0
-- time optimize
OPTIMIZE by_town
-- prepare
DROP MATERIALIZED VIEW towns
-- prepare
DROP TABLE follower
-- prepare
DELETE FROM trips WHERE rider = 4
-- time erase
VACUUM trips RETAIN 0 HOURS
-- time replace
CREATE OR REPLACE TABLE by_town USING hudi PARTITIONED BY (seats) TBLPROPERTIES (primaryKey='trip_id', $TYPE) AS SELECT * FROM source
-- prepare
CREATE TABLE loaded (trip_id BIGINT, town STRING, rider BIGINT, fare DECIMAL(9, 2), km DOUBLE) USING hudi TBLPROPERTIES (primaryKey='trip_id', $TYPE)
-- time copy_with_rejects
COPY INTO loaded FROM '$DATA/landed' FILEFORMAT = CSV COPY_OPTIONS ('rejectsTable' = 'rejected', 'mergeSchema' = 'true')
-- prepare
CREATE TABLE traced (trip_id BIGINT, town STRING, file STRING) USING hudi TBLPROPERTIES (primaryKey='trip_id', $TYPE)
-- time copy_from_query
COPY INTO traced FROM (SELECT trip_id, upper(town) AS town, _metadata.file_path AS file FROM '$DATA/landed') FILEFORMAT = CSV
-- check read
SELECT count(*), bit_xor(xxhash64(*)) FROM trips UNION ALL SELECT count(*), bit_xor(xxhash64(*)) FROM loaded
