-- Keeps a copy of a PostgreSQL table from Debezium's JSON events in Kafka. Run it as often as you
-- like, with these variables, and Spark's Kafka source on the classpath:
--
--   -d servers=broker:9092 -d topic=shop.public.customers -d 'columns=id INT, name STRING'
--
-- The table's primary key is id, and so is the key of its records. The connector needs
-- decimal.handling.mode=string and its default unavailable.value.placeholder. Debezium sends a time
-- as a count of days, milliseconds or microseconds: declare it BIGINT, and convert it in a view.
--
-- When the database gains a column, the MERGE stops at the first event that has it. Add the column
-- to "columns": the next run adds it to the table, and goes on from the same offsets.

-- A deleted key stays as a marker, so that an older event which arrives later cannot bring it back.
-- Queries read it WHERE NOT deleted.
CREATE TABLE IF NOT EXISTS customers (id INT, lsn BIGINT, deleted BOOLEAN) USING hudi
TBLPROPERTIES (primaryKey = 'id', orderingFields = 'lsn', type = 'mor');

MERGE WITH SCHEMA EVOLUTION INTO customers t
USING (
  WITH records AS (
    SELECT
      partition, offset, timestamp, key,
      -- Kafka Connect may wrap both in a payload.
      coalesce(get_json_object(string(key), '$.payload'), string(key)) AS key_image,
      coalesce(get_json_object(string(value), '$.payload'), string(value)) AS event
    FROM read_new('kafka', map('kafka.bootstrap.servers', '${servers}', 'subscribe', '${topic}'))),
  operations AS (
    SELECT *, get_json_object(event, '$.op') AS op,
      lag(get_json_object(event, '$.op')) OVER (PARTITION BY partition, key ORDER BY offset) AS op_before
    FROM records),
  events AS (
    SELECT
      partition, offset, timestamp,
      int(get_json_object(coalesce(get_json_object(event, '$.after'), get_json_object(event, '$.before'), key_image), '$.id')) AS id,
      get_json_object(event, '$.after') AS image,
      event IS NULL OR op <=> 'd' AS deleted,
      -- An incremental snapshot has no lsn, and that of a first one may be above that of a later change.
      if(op = 'r', NULL, bigint(get_json_object(event, '$.source.lsn'))) AS lsn
    FROM operations
    -- A tombstone says nothing new after its delete, but on a compacted topic it is all that is left.
    WHERE event IS NOT NULL OR NOT op_before <=> 'd'),
  changes AS (
    SELECT *,
      min(timestamp) OVER (PARTITION BY id, partition) AS partition_since,
      -- PostgreSQL leaves a large (TOAST) value out of an update that does not change it. Debezium puts a
      -- placeholder there: as text, base64, hex or a UUID, alone or in an array; as an array of its
      -- bytes; or as an hstore. Each such field loses its name here.
      regexp_replace(image, concat(
        r'"[^"\\]+":(',
        r'\[?"(__debezium_unavailable_value|X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==|5f5f646562657a69756d5f756e617661696c61626c655f76616c7565|b68a35a7-17ad-35b3-af2a-ae46edb4545a)"\]?',
        r'|\[', array_join(transform(split('__debezium_unavailable_value', '(?!$)'), c -> concat(ascii(c), r'(\.0+)?')), ','), r'\]',
        r'|"?\{\\?"__debezium_unavailable_value\\?": ?\\?"__debezium_unavailable_value\\?"\}"?',
        ')(?=[,}])'), '"":0') AS known
    FROM events
    WHERE assert_true(id IS NOT NULL AND (deleted OR image IS NOT NULL), 'An event has no row or no key') IS NULL),
  histories AS (
    SELECT id, array_sort(collect_list(struct(partition_since, partition, offset, lsn, deleted, image, known))) AS history
    FROM changes GROUP BY id),
  stored AS (
    SELECT id, lsn, deleted, to_json(struct(*)) AS json FROM customers WHERE id IN (SELECT id FROM histories)),
  -- Plays each key's events over its stored row, in Kafka's order. One with an older lsn is a repeat.
  played AS (
    SELECT id, aggregate(
      history,
      named_struct('lsn', coalesce(s.lsn, 0L), 'deleted', coalesce(s.deleted, true), 'json', s.json, 'image', string(NULL), 'known', string(NULL)),
      (was, e) -> if(e.lsn < was.lsn, was, named_struct(
        'lsn', coalesce(e.lsn, was.lsn),
        'deleted', e.deleted,
        'json', CASE
          WHEN e.deleted THEN to_json(named_struct('id', id))
          WHEN was.deleted OR e.known = e.image THEN e.known
          -- Of two fields with one name the later counts, so the earlier ones fill in for placeholders.
          ELSE concat(left(was.json, length(was.json) - 1), ',', substr(e.known, 2)) END,
        'image', if(e.deleted, '{}', e.image),
        'known', if(e.deleted, '{}', e.known)))) AS last
    FROM histories LEFT JOIN stored s USING (id)),
  parsed AS (
    SELECT last.*, from_json(last.json, '${columns}', map('mode', 'FAILFAST')) AS fields
    FROM played WHERE last.image IS NOT NULL)
  SELECT fields.*, lsn, deleted
  FROM parsed
  WHERE assert_true(
    size(array_except(json_object_keys(image), json_object_keys(to_json(fields, map('ignoreNullFields', 'false'))))) = 0,
    'An event has a column that "columns" lacks') IS NULL
    AND assert_true(
      size(array_except(json_object_keys(image), concat(json_object_keys(known), json_object_keys(to_json(fields))))) = 0,
      concat('Row ', fields.id, ' has a placeholder and no earlier value. Have Debezium snapshot that row again')) IS NULL
    AND assert_true(typeof(fields) NOT RLIKE '[:<,](timestamp|date)[,>_]', 'Declare a time as BIGINT or STRING') IS NULL
) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
