-- Keeps a copy of a PostgreSQL table from Debezium's JSON events in Kafka. Run it as often as you
-- like, with these variables, and Spark's Kafka source on the classpath:
--
--   -d servers=broker:9092 -d topic=shop.public.customers -d 'columns=id INT, name STRING'
--
-- The table needs REPLICA IDENTITY FULL, and the connector decimal.handling.mode=string. Debezium
-- sends a time as a count of days, milliseconds or microseconds: declare it BIGINT, and convert it
-- in a view.
--
-- When the database gains a column, the MERGE stops at the first event that has it. Add the column
-- to "columns": the next run adds it to the table, and goes on from the same offsets.

-- A deleted row stays as a marker, so that an older event which arrives later cannot bring it back.
-- Queries read it WHERE NOT deleted.
CREATE TABLE IF NOT EXISTS customers (id INT, lsn BIGINT, deleted BOOLEAN) USING hudi
TBLPROPERTIES (primaryKey = 'id', orderingFields = 'lsn', type = 'mor');

-- Of a key's events the greatest lsn wins, against the stored row too, so order and repeats do not matter.
MERGE WITH SCHEMA EVOLUTION INTO customers t
USING (
  WITH events AS (
    SELECT coalesce(get_json_object(json, '$.payload'), json) AS event
    FROM (
      SELECT CAST(value AS STRING) AS json
      FROM read_new('kafka', map('kafka.bootstrap.servers', '${servers}', 'subscribe', '${topic}'))
      -- A tombstone only follows a delete, to let Kafka compact the key.
      WHERE value IS NOT NULL)),
  images AS (
    SELECT
      coalesce(get_json_object(event, '$.after'), get_json_object(event, '$.before')) AS image,
      CAST(get_json_object(event, '$.source.lsn') AS BIGINT) AS lsn,
      get_json_object(event, '$.op') = 'd' AS deleted
    FROM events),
  parsed AS (
    SELECT *, from_json(image, '${columns}', map('mode', 'FAILFAST')) AS fields FROM images)
  SELECT fields.*, lsn, deleted
  FROM parsed
  WHERE assert_true(
    size(array_except(json_object_keys(image), json_object_keys(to_json(fields, map('ignoreNullFields', 'false'))))) = 0,
    'An event has no row, or a column that "columns" lacks') IS NULL
    AND assert_true(image NOT LIKE '%\_\_debezium\_unavailable\_value%', 'The table needs REPLICA IDENTITY FULL') IS NULL
    AND assert_true(typeof(fields) NOT RLIKE '[:<,](timestamp|date)[,>_]', 'Declare a time as BIGINT or STRING') IS NULL
) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
