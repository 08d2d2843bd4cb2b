package io.hudisql.table.setting;

import static io.hudisql.table.setting.Scope.NEW_TABLE;
import static io.hudisql.table.setting.Scope.READ;
import static io.hudisql.table.setting.Scope.SESSION;
import static io.hudisql.table.setting.Scope.TABLE;
import static io.hudisql.table.setting.Scope.WRITE;
import static io.hudisql.table.setting.Topic.DEFINITION;
import static io.hudisql.table.setting.Topic.FILES;
import static io.hudisql.table.setting.Topic.INDEXES;
import static io.hudisql.table.setting.Topic.INSERTS;
import static io.hudisql.table.setting.Topic.ONE_WRITE;
import static io.hudisql.table.setting.Topic.READS;
import static io.hudisql.table.setting.Topic.RETENTION;
import static io.hudisql.table.setting.Topic.WRITERS;
import static io.hudisql.table.setting.ValueType.FLAG;
import static io.hudisql.table.setting.ValueType.atLeast;
import static io.hudisql.table.setting.ValueType.oneOf;
import static io.hudisql.table.setting.ValueType.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.index.HoodieIndex.IndexType;
import org.jspecify.annotations.Nullable;

/** The registry of the settings that we honour. {@code docs/settings.md} is made from it. */
public final class Setting {
  /** How the names of Hudi's settings start. */
  public static final String HUDI_PREFIX = "hoodie.";

  /** How those start that Hudi records in {@code hoodie.properties} alone. */
  public static final String RECORDED_PREFIX = "hoodie.table.";

  /** Hudi 1.x records this, and 0.11 has no constant for it. */
  public static final String TIMELINE_PREFIX = "hoodie.timeline.";

  private static final List<Setting> ALL = new ArrayList<>();
  private static final Map<String, Setting> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public static final Setting PRIMARY_KEY =
      named(
              "hoodie.table.recordkey.fields",
              "primaryKey",
              "hoodie.datasource.write.recordkey.field")
          .takes(text("column names, separated by commas"))
          .in(NEW_TABLE)
          .means(DEFINITION, "The key. Without one, the table is a bag of rows");
  public static final Setting ORDERING_FIELDS =
      named(
              "hoodie.table.ordering.fields",
              "orderingFields",
              "preCombineField",
              "hoodie.table.precombine.field",
              "hoodie.datasource.write.precombine.field")
          .takes(text("column names, separated by commas"))
          .in(NEW_TABLE)
          .means(DEFINITION, "Keeps an older event from replacing a newer one");
  public static final Setting TYPE =
      named("hoodie.table.type", "type", "hoodie.datasource.write.table.type")
          .takes(text("cow or mor"))
          .byDefault("cow")
          .in(NEW_TABLE)
          .means(DEFINITION, "Copy-on-write or merge-on-read");
  public static final Setting MERGE_MODE =
      named("hoodie.record.merge.mode", "recordMergeMode", "hoodie.write.record.merge.mode")
          .takes(oneOf("COMMIT_TIME_ORDERING", "EVENT_TIME_ORDERING", "CUSTOM"))
          .in(NEW_TABLE)
          .means(
              DEFINITION,
              "How an upsert meets a stored row. With an ordering field it is by event time");
  public static final Setting PAYLOAD_CLASS =
      named(
              "hoodie.compaction.payload.class",
              "payloadClass",
              "hoodie.datasource.write.payload.class")
          .takes(text("a class name"))
          .in(NEW_TABLE)
          .means(DEFINITION, "The payload that merges an upsert");
  public static final Setting MERGE_STRATEGY =
      named(
              "hoodie.record.merge.strategy.id",
              "recordMergeStrategyId",
              "hoodie.write.record.merge.strategy.id")
          .takes(text("an id"))
          .in(NEW_TABLE)
          .means(DEFINITION, "The custom merger that merges an upsert");
  public static final Setting VERSION =
      named("hoodie.write.table.version", "hoodie.table.version")
          .takes(atLeast(0))
          .byDefault("9")
          .in(NEW_TABLE)
          .means(DEFINITION, "Hudi's table version: 6, 8 or 9");
  public static final Setting PARTITION_FIELDS =
      named("hoodie.datasource.write.partitionpath.field")
          .takes(text("column names, separated by commas"))
          .in(NEW_TABLE)
          .means(DEFINITION, "PARTITIONED BY, for nested fields too");
  public static final Setting KEY_GENERATOR =
      named("hoodie.datasource.write.keygenerator.class")
          .takes(text("a class name"))
          .in(NEW_TABLE)
          .means(DEFINITION, "Spells keys and partition paths. Without it, the columns decide");
  public static final Setting HIVE_STYLE =
      named("hoodie.datasource.write.hive_style_partitioning")
          .takes(FLAG)
          .byDefault("true")
          .in(NEW_TABLE)
          .means(DEFINITION, "Names a partition's folder column=value");
  public static final Setting URL_ENCODE =
      named("hoodie.datasource.write.partitionpath.urlencode")
          .takes(FLAG)
          .byDefault("true")
          .in(NEW_TABLE)
          .means(DEFINITION, "Escapes partition values in paths");
  public static final Setting DROP_PARTITION_COLUMNS =
      named("hoodie.datasource.write.drop.partition.columns")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(DEFINITION, "Leaves partition columns out of the files");
  public static final Setting META_FIELDS =
      named("hoodie.populate.meta.fields")
          .takes(FLAG)
          .byDefault("true")
          .in(NEW_TABLE)
          .means(
              DEFINITION, "Fills the five meta columns, which change feeds and REVERT COMMIT need");
  public static final Setting BASE_FILE_FORMAT =
      named("hoodie.table.base.file.format")
          .takes(text("PARQUET"))
          .byDefault("PARQUET")
          .in(NEW_TABLE)
          .means(DEFINITION, "The format of base files");
  public static final Setting TIMELINE_ZONE =
      named("hoodie.table.timeline.timezone")
          .takes(oneOf("UTC", "LOCAL"))
          .in(NEW_TABLE)
          .means(
              DEFINITION,
              "The time zone in which versions are named: UTC, but LOCAL for a table that is created west of it");
  public static final Setting CHANGE_DATA =
      named("hoodie.table.cdc.enabled")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(
              DEFINITION,
              "Writes change data files for Hudi's cdc readers. table_changes needs none");
  public static final Setting CHANGE_DATA_MODE =
      named("hoodie.table.cdc.supplemental.logging.mode")
          .takes(oneOf("DATA_BEFORE_AFTER", "DATA_BEFORE", "OP_KEY_ONLY"))
          .byDefault("DATA_BEFORE_AFTER")
          .in(NEW_TABLE)
          .means(DEFINITION, "What those files hold");
  public static final Setting READ_OPTIMIZED =
      named("hoodie.query.as.ro.table")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(DEFINITION, "Makes this name an alias that reads only base files");
  public static final Setting APPEND_ONLY =
      named("delta.appendOnly")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE)
          .means(DEFINITION, "Refuses every statement that would change or remove a row");
  public static final Setting ICEBERG =
      named("hudi-sql.iceberg")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE)
          .means(DEFINITION, "Makes the table's folder [an Iceberg table](iceberg.md) too");
  public static final Setting CHANGELOG =
      named("hoodie.allow.operation.metadata.field")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(
              DEFINITION, "Gives each row the operation that wrote it, for Flink's streaming read");
  public static final Setting SCHEMA_ON_READ =
      named("hoodie.schema.on.read.enable")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(
              DEFINITION,
              "Lets Hudi's own readers follow renamed and dropped columns. ALTER TABLE sets it");
  public static final Setting NEW_KEY_ENCODING =
      named("hoodie.write.complex.keygen.new.encoding")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(
              DEFINITION,
              "Before table version 9, spells a complex generator's one key column without its name");
  public static final Setting LOGICAL_TIMESTAMP_KEYS =
      named("hoodie.datasource.write.keygenerator.consistent.logical.timestamp.enabled")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(DEFINITION, "Spells timestamps in keys as text rather than as numbers");

  public static final Setting INSERT_OPERATION =
      named("hoodie.spark.sql.insert.into.operation")
          .takes(oneOf("upsert", "insert", "bulk_insert"))
          .in(TABLE, SESSION, WRITE)
          .means(
              INSERTS,
              "For a key that exists, upsert replaces the row and the others append without looking");
  public static final Setting WRITE_OPERATION =
      named("hoodie.datasource.write.operation")
          .takes(
              oneOf("upsert", "insert", "bulk_insert")
                  .or("say it by DELETE, MERGE or INSERT OVERWRITE"))
          .in(SESSION, WRITE)
          .means(
              INSERTS,
              "The same, and wins where both are given. A write also takes [the other operations](dataframes.md#operations)");
  public static final Setting INSERT_MODE =
      named("hoodie.sql.insert.mode")
          .takes(oneOf("upsert", "strict", "non-strict"))
          .in(TABLE, SESSION, WRITE)
          .means(
              INSERTS,
              "The older way to say it: strict fails on a key that exists, and non-strict appends");
  public static final Setting BULK_INSERT =
      named("hoodie.sql.bulk.insert.enable")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(INSERTS, "The older way to say bulk_insert. The three above win over it");
  public static final Setting DUPLICATE_POLICY =
      named("hoodie.datasource.insert.dup.policy")
          .takes(oneOf("none", "drop", "fail"))
          .byDefault("none")
          .in(TABLE, SESSION, WRITE)
          .means(INSERTS, "Skips a key that exists, or fails on it, whatever the operation");
  public static final Setting DROP_DUPLICATES =
      named("hoodie.datasource.write.insert.drop.duplicates")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(INSERTS, "The older way to say drop");
  public static final Setting OVERWRITE_MODE =
      named("hoodie.datasource.overwrite.mode")
          .takes(oneOf("STATIC", "DYNAMIC"))
          .in(TABLE, SESSION, WRITE)
          .means(INSERTS, "Wins over spark.sql.sources.partitionOverwriteMode");

  public static final Setting REPLACE_WHERE =
      named("replaceWhere")
          .takes(text("a condition in SQL"))
          .in(WRITE)
          .means(
              ONE_WRITE,
              "An overwrite replaces only the rows that pass it. Every new row must pass it");
  public static final Setting MERGE_SCHEMA =
      named("mergeSchema")
          .takes(FLAG)
          .byDefault("false")
          .in(WRITE, READ)
          .means(
              ONE_WRITE,
              "Adds the DataFrame's new columns and nested fields to the table. A read always has them all");
  public static final Setting OVERWRITE_SCHEMA =
      named("overwriteSchema")
          .takes(FLAG)
          .byDefault("false")
          .in(WRITE)
          .means(ONE_WRITE, "saveAsTable in overwrite mode replaces the table's columns too");
  public static final Setting PARTITION_OVERWRITE_MODE =
      named("partitionOverwriteMode")
          .takes(oneOf("STATIC", "DYNAMIC"))
          .in(WRITE)
          .means(
              ONE_WRITE,
              "Whether saveAsTable or insertInto in overwrite mode replaces all partitions, or only those that get rows");
  public static final Setting TXN_APP_ID =
      named("txnAppId")
          .takes(text("a name"))
          .in(WRITE)
          .means(ONE_WRITE, "Names a writer that numbers its batches, as TRANSACTION does");
  public static final Setting TXN_VERSION =
      named("txnVersion")
          .takes(atLeast(0))
          .in(WRITE)
          .means(
              ONE_WRITE,
              "The batch's number. The write does nothing if the table has had it or a later one");
  public static final Setting SESSION_TXN_APP_ID =
      named("spark.databricks.delta.write.txnAppId")
          .takes(text("a name"))
          .in(SESSION)
          .means(ONE_WRITE, "txnAppId for every write of the session");
  public static final Setting SESSION_TXN_VERSION =
      named("spark.databricks.delta.write.txnVersion")
          .takes(atLeast(0))
          .in(SESSION)
          .means(ONE_WRITE, "txnVersion for every write of the session");
  public static final Setting SESSION_TXN_RESET =
      named("spark.databricks.delta.write.txnVersion.autoReset.enabled")
          .takes(FLAG)
          .byDefault("false")
          .in(SESSION)
          .means(ONE_WRITE, "Unsets that number after each write");

  public static final Setting VERSION_AS_OF =
      named("versionAsOf")
          .takes(text("a commit's instant"))
          .in(READ)
          .means(READS, "Reads that version");
  public static final Setting TIMESTAMP_AS_OF =
      named("timestampAsOf")
          .takes(text("a timestamp"))
          .in(READ)
          .means(READS, "Reads the last version that was complete by then");
  public static final Setting READ_CHANGE_FEED =
      named("readChangeFeed", "readChangeData")
          .takes(FLAG)
          .byDefault("false")
          .in(READ)
          .means(READS, "Gives the rows of table_changes. It needs a start");
  public static final Setting STARTING_VERSION =
      named("startingVersion")
          .takes(text("a commit's instant"))
          .in(READ)
          .means(READS, "The change feed's first version");
  public static final Setting STARTING_TIMESTAMP =
      named("startingTimestamp")
          .takes(text("a timestamp"))
          .in(READ)
          .means(READS, "The same, by time");
  public static final Setting ENDING_VERSION =
      named("endingVersion")
          .takes(text("a commit's instant"))
          .in(READ)
          .means(READS, "The change feed's last version. Without an end it is the latest");
  public static final Setting ENDING_TIMESTAMP =
      named("endingTimestamp")
          .takes(text("a timestamp"))
          .in(READ)
          .means(READS, "The same, by time");
  public static final Setting DATA_SKIPPING =
      named("hoodie.enable.data.skipping")
          .takes(FLAG)
          .byDefault("true")
          .in(TABLE, SESSION, WRITE, READ)
          .means(READS, "Skips files, and answers count, min and max, by statistics and indexes");
  public static final Setting QUERY_TYPE =
      named("hoodie.datasource.query.type")
          .takes(oneOf("snapshot", "read_optimized", "incremental"))
          .byDefault("snapshot")
          .in(SESSION, READ)
          .means(
              READS, "read_optimized leaves logs out; incremental gives what some commits wrote");
  public static final Setting MERGE_TYPE =
      named("hoodie.datasource.merge.type")
          .takes(oneOf("payload_combine", "skip_merge"))
          .byDefault("payload_combine")
          .in(SESSION, READ)
          .means(READS, "skip_merge gives the rows of each log beside the base rows");
  public static final Setting AS_OF_INSTANT =
      named("as.of.instant")
          .takes(text("an instant or a timestamp"))
          .in(SESSION, READ)
          .means(READS, "Time travel, with the meta columns");
  public static final Setting INCREMENTAL_FORMAT =
      named("hoodie.datasource.query.incremental.format")
          .takes(oneOf("latest_state", "cdc"))
          .byDefault("latest_state")
          .in(SESSION, READ)
          .means(READS, "What an incremental query gives");
  public static final Setting BEGIN_INSTANT =
      named("hoodie.datasource.read.begin.instanttime")
          .takes(text("an instant"))
          .in(SESSION, READ)
          .means(READS, "Where an incremental query starts");
  public static final Setting END_INSTANT =
      named("hoodie.datasource.read.end.instanttime")
          .takes(text("an instant"))
          .in(SESSION, READ)
          .means(READS, "Where it ends");
  public static final Setting INCREMENTAL_FILTERS =
      named("hoodie.datasource.read.incr.filters")
          .takes(text("conditions, separated by commas"))
          .in(SESSION, READ)
          .means(READS, "The rows that it gives");
  public static final Setting INCREMENTAL_PATHS =
      named("hoodie.datasource.read.incr.path.glob")
          .takes(text("a pattern"))
          .in(SESSION, READ)
          .means(READS, "The files that it reads");

  public static final Setting INDEX_TYPE =
      named("hoodie.index.type")
          .takes(oneOf(Arrays.stream(IndexType.values()).map(Enum::name).toArray(String[]::new)))
          .byDefault("SIMPLE")
          .in(TABLE, SESSION)
          .means(
              INDEXES,
              "A global index makes a key unique in the table. The session's counts only where the table has none");
  public static final Setting BUCKETS =
      named("hoodie.bucket.index.num.buckets")
          .takes(atLeast(1))
          .byDefault("256")
          .in(NEW_TABLE, SESSION)
          .means(INDEXES, "The buckets of each partition. Giving it chooses the bucket index");
  public static final Setting BUCKET_FIELDS =
      named("hoodie.bucket.index.hash.field")
          .takes(text("column names, separated by commas"))
          .in(NEW_TABLE, SESSION)
          .means(INDEXES, "The key columns that choose a bucket. Without it, all do");
  public static final Setting BUCKET_ENGINE =
      named("hoodie.index.bucket.engine")
          .takes(oneOf("SIMPLE", "CONSISTENT_HASHING"))
          .byDefault("SIMPLE")
          .in(NEW_TABLE, SESSION)
          .means(INDEXES, "A table with consistent hashing can only be read");
  public static final Setting METADATA_TABLE =
      named("hoodie.metadata.enable")
          .takes(FLAG)
          .byDefault("true")
          .in(NEW_TABLE)
          .means(INDEXES, "Keeps the list of files, and every index, in a metadata table");
  public static final Setting COLUMN_STATS =
      named("hoodie.metadata.index.column.stats.enable")
          .takes(FLAG)
          .byDefault("true")
          .in(NEW_TABLE)
          .means(
              INDEXES,
              "Statistics by which queries skip files. Off by default before table version 8");
  public static final Setting COLUMN_STATS_COLUMNS =
      named("hoodie.metadata.index.column.stats.column.list")
          .takes(text("column names, separated by commas"))
          .in(TABLE, SESSION, WRITE)
          .means(INDEXES, "The columns that get statistics");
  public static final Setting COLUMN_STATS_LIMIT =
      named("hoodie.metadata.index.column.stats.max.columns.to.index")
          .takes(atLeast(0))
          .byDefault("32")
          .in(TABLE, SESSION, WRITE)
          .means(INDEXES, "Without that list, how many of the first columns do");
  public static final Setting BLOOM_FILTERS =
      named("hoodie.metadata.index.bloom.filter.enable")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(INDEXES, "Keeps each file's bloom filter in the metadata table");
  public static final Setting GLOBAL_RECORD_INDEX =
      named("hoodie.metadata.global.record.level.index.enable")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(INDEXES, "Keeps each key's place, which makes keys unique in the table");
  public static final Setting OLDER_RECORD_INDEX =
      named("hoodie.metadata.record.index.enable")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(INDEXES, "The same, as Hudi before 1.1 says it");
  public static final Setting PARTITIONED_RECORD_INDEX =
      named("hoodie.metadata.record.level.index.enable")
          .takes(FLAG)
          .byDefault("false")
          .in(NEW_TABLE)
          .means(INDEXES, "Keeps each key's place within its partition");
  public static final Setting METADATA_COMPACTION =
      named("hoodie.metadata.compact.max.delta.commits")
          .takes(atLeast(1))
          .byDefault("20")
          .in(TABLE, SESSION, WRITE)
          .means(INDEXES, "Commits between compactions of the metadata table");

  public static final Setting CODEC =
      named("hoodie.parquet.compression.codec")
          .takes(oneOf("ZSTD", "SNAPPY", "GZIP", "LZ4", "UNCOMPRESSED", "NONE"))
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "New tables get ZSTD, or SNAPPY on Spark 2.4");
  public static final Setting MAX_FILE_BYTES =
      named("hoodie.parquet.max.file.size")
          .takes(atLeast(1))
          .byDefault("125829120")
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "Past this many bytes, new rows go on to another file");
  public static final Setting SMALL_FILE_BYTES =
      named("hoodie.parquet.small.file.limit")
          .takes(atLeast(-1))
          .byDefault("104857600")
          .in(TABLE, SESSION, WRITE)
          .means(
              FILES,
              "Smaller files take new rows first. At most five sixths of the maximum. Unless it is set, a file is not copied for them if it is larger than 4 MB, than they are, and than a quarter of its partition");
  public static final Setting ROW_GROUP_BYTES =
      named("hoodie.parquet.block.size")
          .takes(atLeast(1))
          .byDefault("125829120")
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "The bytes of a row group");
  public static final Setting PAGE_BYTES =
      named("hoodie.parquet.page.size")
          .takes(atLeast(1))
          .byDefault("1048576")
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "The bytes of a page");
  public static final Setting DICTIONARIES =
      named("hoodie.parquet.dictionary.enabled")
          .takes(FLAG)
          .byDefault("true")
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "Dictionary encoding");
  public static final Setting PARTIAL_UPDATES =
      named("hoodie.spark.sql.merge.into.partial.updates")
          .takes(FLAG)
          .byDefault("false")
          .in(TABLE, SESSION, WRITE)
          .means(
              FILES,
              "Logs hold only the assigned columns, which Hudi's streams and incremental queries misread");
  public static final Setting INLINE_COMPACTION =
      named("hoodie.compact.inline")
          .takes(FLAG)
          .byDefault("true")
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "Compacts a file group after the statement that makes it due");
  public static final Setting MAX_LOG_FILES =
      named("hoodie.compact.inline.max.delta.commits")
          .takes(atLeast(1))
          .byDefault("10")
          .in(TABLE, SESSION, WRITE)
          .means(FILES, "A file group is due at this many log files");

  public static final Setting HOURS_RETAINED =
      named("hoodie.clean.hours.retained", "hoodie.cleaner.hours.retained")
          .takes(atLeast(0))
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Keeps the versions of that many hours. New tables get 168");
  public static final Setting COMMITS_RETAINED =
      named("hoodie.clean.commits.retained", "hoodie.cleaner.commits.retained")
          .takes(atLeast(1))
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Keeps that many versions before the latest");
  public static final Setting FILE_VERSIONS_RETAINED =
      named("hoodie.clean.fileversions.retained", "hoodie.cleaner.fileversions.retained")
          .takes(atLeast(1))
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Keeps that many files of each file group");
  public static final Setting CLEAN_POLICY =
      named("hoodie.clean.policy", "hoodie.cleaner.policy")
          .takes(oneOf("KEEP_LATEST_BY_HOURS", "KEEP_LATEST_COMMITS", "KEEP_LATEST_FILE_VERSIONS"))
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Chooses among those three, where several are set");
  public static final Setting AUTO_CLEAN =
      named("hoodie.clean.automatic")
          .takes(FLAG)
          .byDefault("true")
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Cleans after about every tenth commit");
  public static final Setting AUTO_ARCHIVE =
      named("hoodie.archive.automatic")
          .takes(FLAG)
          .byDefault("true")
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Archives the timeline as often");
  public static final Setting MIN_ACTIVE_COMMITS =
      named("hoodie.keep.min.commits")
          .takes(atLeast(1))
          .byDefault("20")
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "Archiving leaves at least this many commits in the active timeline");
  public static final Setting MAX_ACTIVE_COMMITS =
      named("hoodie.keep.max.commits")
          .takes(atLeast(1))
          .byDefault("30")
          .in(TABLE, SESSION, WRITE)
          .means(RETENTION, "It starts at this many");

  public static final Setting CONCURRENCY_MODE =
      named("hoodie.write.concurrency.mode")
          .takes(text("one of Hudi's modes"))
          .in(TABLE, SESSION, WRITE)
          .means(
              WRITERS,
              "Every table is safe for several writers without it. A non-blocking table can only be read");
  public static final Setting LOCK_PROVIDER =
      named("hoodie.write.lock.provider")
          .takes(text("a class name"))
          .in(TABLE, SESSION, WRITE)
          .means(WRITERS, "For writing beside Hudi's own writers: the lock that they take");
  public static final Setting LOCK_WAIT =
      named("hoodie.write.lock.wait_time_ms")
          .takes(atLeast(0))
          .byDefault("3600000")
          .in(TABLE, SESSION, WRITE)
          .means(WRITERS, "Milliseconds that a statement waits for the lock");
  public static final Setting HEARTBEAT_INTERVAL =
      named("hoodie.client.heartbeat.interval_in_ms")
          .takes(atLeast(1))
          .byDefault("60000")
          .in(TABLE, SESSION, WRITE)
          .means(WRITERS, "Milliseconds between a writer's heartbeats");
  public static final Setting HEARTBEAT_MISSES =
      named("hoodie.client.heartbeat.tolerable.misses")
          .takes(atLeast(1))
          .byDefault("2")
          .in(TABLE, SESSION, WRITE)
          .means(WRITERS, "A writer that misses this many counts as dead");

  private final List<String> names;
  private final ValueType type;
  private final @Nullable String fallback;
  private final Set<Scope> scopes;
  private final Topic topic;
  private final String meaning;

  private Setting(Draft draft, Topic topic, String meaning) {
    this.names = draft.names;
    this.type = draft.type;
    this.fallback = draft.fallback;
    this.scopes = Collections.unmodifiableSet(draft.scopes);
    this.topic = topic;
    this.meaning = meaning;
  }

  public static List<Setting> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** The setting that has this name, in any letter case. */
  public static Optional<Setting> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.trim()));
  }

  /** The name under which it is stored. */
  public String key() {
    return names.get(0);
  }

  /** Its key, and then its short and older names. */
  public List<String> names() {
    return names;
  }

  /** The name that people write: the short one, where it has one. */
  public String shownName() {
    return names.stream().filter(name -> !name.contains(".")).findFirst().orElse(key());
  }

  public ValueType type() {
    return type;
  }

  public Optional<String> defaultValue() {
    return Optional.ofNullable(fallback);
  }

  public Set<Scope> scopes() {
    return scopes;
  }

  public Topic topic() {
    return topic;
  }

  public String meaning() {
    return meaning;
  }

  /** Its checked value among options as a user typed them, under any of its names. */
  public Optional<String> among(Map<String, String> options) {
    return options.entrySet().stream()
        .filter(option -> find(option.getKey()).equals(Optional.of(this)))
        .map(option -> type.read(option.getKey(), String.valueOf(option.getValue())))
        .findFirst();
  }

  /** Whether such options switch this flag on. */
  public boolean isOnAmong(Map<String, String> options) {
    return among(options).filter("true"::equals).isPresent();
  }

  @Override
  public String toString() {
    return shownName();
  }

  private static Draft named(String... names) {
    return new Draft(names);
  }

  private static final class Draft {
    private final List<String> names;
    private final Set<Scope> scopes = EnumSet.noneOf(Scope.class);
    private ValueType type = FLAG;
    private @Nullable String fallback;

    Draft(String... names) {
      this.names = Collections.unmodifiableList(Arrays.asList(names));
    }

    Draft takes(ValueType values) {
      type = values;
      return this;
    }

    Draft byDefault(String value) {
      fallback = value;
      return this;
    }

    Draft in(Scope... places) {
      scopes.addAll(Arrays.asList(places));
      return this;
    }

    Setting means(Topic topic, String meaning) {
      Setting setting = new Setting(this, topic, meaning);
      ALL.add(setting);
      names.forEach(name -> BY_NAME.put(name, setting));
      return setting;
    }
  }
}
