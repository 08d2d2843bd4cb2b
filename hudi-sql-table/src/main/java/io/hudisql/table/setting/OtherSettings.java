package io.hudisql.table.setting;

import static io.hudisql.table.setting.OtherNames.accepted;
import static io.hudisql.table.setting.OtherNames.refused;
import static io.hudisql.table.setting.Scope.READ;
import static io.hudisql.table.setting.Scope.TABLE;
import static io.hudisql.table.setting.Scope.WRITE;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings of Hudi, Delta, Iceberg and Spark that are not in the registry. */
public final class OtherSettings {
  /** Followed by a name, the property in which Delta keeps a CHECK constraint. */
  public static final String DELTA_CONSTRAINT = "delta.constraints.";

  private static final String LEAVE_OUT = "Leave it out";

  /** The first group that covers a name decides. */
  public static final List<OtherNames> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              refused(
                      "Run OPTIMIZE, or CALL run_clustering, when the table needs it",
                      "hoodie.clustering.inline",
                      "hoodie.clustering.schedule.inline",
                      "hoodie.clustering.async.enabled")
                  .unless("false"),
              refused("Run SCHEDULE COMPACTION", "hoodie.compact.schedule.inline").unless("false"),
              refused(use(Setting.MAX_LOG_FILES), "hoodie.compact.inline.trigger.strategy")
                  .unless("NUM_COMMITS"),
              refused("Run CALL run_ttl", "hoodie.partition.ttl.inline").unless("false"),
              refused(
                      use(Setting.AUTO_CLEAN) + " and " + Setting.INLINE_COMPACTION,
                      "hoodie.table.services.enabled")
                  .unless("true"),
              refused(
                      "Only a DataFrame's write takes it, beside its operation. "
                          + use(Setting.DUPLICATE_POLICY),
                      "hoodie.combine.before.insert")
                  .unless("false"),
              refused(
                      use(Setting.INSERT_OPERATION),
                      "hoodie.combine.before.upsert",
                      "hoodie.merge.allow.duplicate.on.inserts")
                  .unless("true"),
              refused(
                      "Only a DataFrame's upsert takes it. In SQL a row moves with its partition columns",
                      "hoodie.*.index.update.partition.path")
                  .unless("true"),
              refused(use(Setting.BASE_FILE_FORMAT), "hoodie.base.file.format").unless("PARQUET"),
              refused(use(Setting.KEY_GENERATOR), "hoodie.datasource.write.keygenerator.type"),
              refused(use(Setting.INDEX_TYPE), "hoodie.index.class"),
              refused(
                  "Use DELETE, or give it to a write with the operation delete_partition",
                  "hoodie.datasource.write.partitions.to.delete"),
              refused(
                  "Use ALTER TABLE ... ADD CONSTRAINT name CHECK (condition), or at CREATE the"
                      + " property hudi-sql.constraint.<name>",
                  DELTA_CONSTRAINT + "*",
                  "hoodie.precommit.validators**",
                  "hoodie.prewrite.validators"),
              refused(
                  use(Setting.HOURS_RETAINED),
                  "delta.deletedFileRetentionDuration",
                  "delta.logRetentionDuration",
                  "history.expire.max-snapshot-age-ms",
                  "history.expire.max-ref-age-ms"),
              refused(use(Setting.COMMITS_RETAINED), "history.expire.*"),
              refused(use(Setting.AUTO_CLEAN), "delta.enableExpiredLogCleanup", "gc.enabled")
                  .unless("true"),
              refused(
                  "Positions stay until RESET POSITION. " + LEAVE_OUT,
                  "delta.setTransactionRetentionDuration"),
              refused(
                  use(Setting.MAX_FILE_BYTES),
                  "delta.targetFileSize",
                  "write.target-file-size-bytes",
                  "target-file-size-bytes",
                  "maxRecordsPerFile"),
              refused(
                  use(Setting.CODEC),
                  "write.parquet.compression-*",
                  "compression-codec",
                  "parquet.compression"),
              refused(use(Setting.CODEC), "compression").onlyIn(WRITE),
              refused(use(Setting.ROW_GROUP_BYTES), "write.parquet.row-group-size-bytes"),
              refused(use(Setting.PAGE_BYTES), "write.parquet.page-size-bytes"),
              refused(use(Setting.COLUMN_STATS_LIMIT), "delta.dataSkippingNumIndexedCols"),
              refused(use(Setting.COLUMN_STATS_COLUMNS), "delta.dataSkippingStatsColumns"),
              refused(
                  use(Setting.TYPE) + ", with 'cow' or 'mor'",
                  "write.delete.mode",
                  "write.update.mode",
                  "write.merge.mode"),
              refused(
                      "Files are Parquet. " + LEAVE_OUT,
                      "write.format.default",
                      "write.delete.format.default",
                      "write-format")
                  .unless("parquet"),
              refused(
                      "Files are written in the clear. Use the store's own encryption",
                      "parquet.encryption.footer.key",
                      "parquet.encryption.column.keys",
                      "parquet.encryption.uniform.key",
                      "encryption.key-id")
                  .onlyIn(TABLE, WRITE),
              refused(use(Setting.VERSION), "format-version"),
              refused(
                  use(Setting.ICEBERG), "delta.universalFormat.*", "delta.enableIcebergCompat*"),
              refused(use(Setting.INSERT_OPERATION), "write.upsert.enabled").unless("false"),
              refused(
                      "Use the option " + Setting.MERGE_SCHEMA + ", or MERGE WITH SCHEMA EVOLUTION",
                      "write.spark.accept-any-schema",
                      "write.spark.auto-schema-evolution.enabled")
                  .unless("false"),
              refused("Try a statement with DRY RUN", "write.wap.enabled").unless("false"),
              refused(
                  "Give the table a LOCATION",
                  "write.data.path",
                  "write.metadata.path",
                  "write.location-provider.impl"),
              refused("Run OPTIMIZE ... ZORDER BY", "sort-order").onlyIn(WRITE),
              refused(
                  use(Setting.PRIMARY_KEY),
                  "identifier-fields",
                  "recordKey",
                  "recordKeys",
                  "recordkey.field",
                  "recordkey.fields"),
              refused(
                  use(Setting.ORDERING_FIELDS),
                  "precombine",
                  "preCombineKey",
                  "write.precombine.field"),
              refused(use(Setting.PARTITION_OVERWRITE_MODE), "overwrite-mode").onlyIn(WRITE),
              refused("Run OPTIMIZE to rearrange rows", "dataChange").unless("true").onlyIn(WRITE),
              refused("Commits hold no notes. " + LEAVE_OUT, "userMetadata", "snapshot-property.*")
                  .onlyIn(WRITE),
              refused(use(Setting.VERSION_AS_OF), "snapshot-id", "branch", "tag").onlyIn(READ),
              refused("A table has no branches. " + LEAVE_OUT, "branch").onlyIn(WRITE),
              refused("Use WHERE", "hoodie.datasource.read.paths").onlyIn(READ),
              refused(use(Setting.TIMESTAMP_AS_OF), "as-of-timestamp").onlyIn(READ),
              refused(
                      "Use hudi_query_timeline or hudi_filesystem_view",
                      "hoodie.datasource.read.table.valued.function.*",
                      "hoodie.datasource.read.create.filesystem.relation")
                  .onlyIn(READ),
              refused(
                      "The table says how it is read. " + LEAVE_OUT,
                      "hoodie.datasource.read.*.table.version",
                      "hoodie.datasource.read.extract.partition.values.from.path",
                      "hoodie.datasource.read.partition.value.extractor.enabled",
                      "hoodie.datasource.read.schema.use.end.instanttime")
                  .unless("false")
                  .onlyIn(READ),
              refused(
                      "Reads of changes stop before a pending commit. " + LEAVE_OUT,
                      "hoodie.read.timeline.holes.resolution.policy")
                  .unless("BLOCK")
                  .onlyIn(READ),
              refused(
                      "Use table_changes, or read_new to follow a table",
                      "start-snapshot-id",
                      "end-snapshot-id",
                      "start-timestamp",
                      "end-timestamp",
                      "stream-from-timestamp",
                      "maxFilesPerTrigger",
                      "maxBytesPerTrigger",
                      "skipChangeCommits")
                  .onlyIn(READ),
              accepted(
                  "Hudi records these. A new table takes them, and one that exists must agree",
                  "hoodie.table.*",
                  "hoodie.database.name",
                  "hoodie.archivelog.folder",
                  "hoodie.timeline.*",
                  "hoodie.partition.metafile.use.base.format",
                  "hoodie.datasource.write.slash.separated.date.partitioning"),
              accepted(
                  "Passed to the table's key generator, payload or merger",
                  "hoodie.keygen.*",
                  "hoodie.payload.**",
                  "hoodie.record.merge.property.**",
                  "hoodie.write.record.merge.custom.implementation.classes",
                  "hoodie.datasource.write.record.merger.*"),
              accepted("Passed to the lock provider", "hoodie.write.lock.**", "hoodie.aws.**"),
              accepted(
                  "Passed to Hudi's cleaner, archiver, metadata table and procedures",
                  "hoodie.archive.*",
                  "hoodie.clean.*",
                  "hoodie.cleaner.*",
                  "hoodie.clustering.*",
                  "hoodie.commits.archival.batch",
                  "hoodie.consistency.*",
                  "hoodie.filesystem.*",
                  "hoodie.hfile.*",
                  "hoodie.layout.optimize.*",
                  "hoodie.metadata.*",
                  "hoodie.metrics.**",
                  "hoodie.partition.ttl.*",
                  "hoodie.rollback.*"),
              accepted(
                      "They tune Hudi's reader. Of these, a stream heeds startOffset",
                      "hoodie.datasource.read.*",
                      "hoodie.datasource.streaming.*",
                      "hoodie.read.*")
                  .onlyIn(READ),
              accepted(
                  "They tune Hudi's own readers and writers",
                  "hoodie.*.parallelism",
                  "hoodie.allow.empty.commit",
                  "hoodie.auto.adjust.lock.configs",
                  "hoodie.avro.schema.validate",
                  "hoodie.bloom.index.*",
                  "hoodie.bucket.index.query.pruning",
                  "hoodie.bulkinsert.sort.*",
                  "hoodie.bulkinsert.user.defined.*",
                  "hoodie.combine.before.delete",
                  "hoodie.common.*",
                  "hoodie.compact.*",
                  "hoodie.compaction.*",
                  "hoodie.copyonwrite.*",
                  "hoodie.datasource.compaction.async.enable",
                  "hoodie.datasource.read.file.index.*",
                  "hoodie.datasource.write.commitmeta.key.prefix",
                  "hoodie.datasource.write.reconcile.schema",
                  "hoodie.datasource.write.row.writer.enable",
                  "hoodie.datasource.write.schema.allow.auto.evolution.column.drop",
                  "hoodie.datasource.write.streaming.*",
                  "hoodie.datasource.write.table.name",
                  "hoodie.deltastreamer.**",
                  "hoodie.embed.*",
                  "hoodie.fail.*",
                  "hoodie.file.*",
                  "hoodie.index.bloom.*",
                  "hoodie.log.compaction.*",
                  "hoodie.logfile.*",
                  "hoodie.markers.*",
                  "hoodie.memory.*",
                  "hoodie.merge.*",
                  "hoodie.parquet.*",
                  "hoodie.record.index.*",
                  "hoodie.record.size.*",
                  "hoodie.simple.index.*",
                  "hoodie.spark.sql.optimized.writes.enable",
                  "hoodie.storage.layout.*",
                  "hoodie.streamer.**",
                  "hoodie.write.*.level",
                  "hoodie.write.auto.upgrade",
                  "hoodie.write.buffer.*",
                  "hoodie.write.complex.keygen.validation.enable",
                  "hoodie.write.concurrency.*",
                  "hoodie.write.executor.*",
                  "hoodie.write.markers.type",
                  "hoodie.write.num.retries.on.conflict.failures",
                  "hoodie.write.record.positions",
                  "hoodie.write.set.null.for.missing.columns"),
              accepted(
                  "They tune Hudi's catalog sync. Every statement keeps its table's entry current. Only a write by path may name another",
                  "hoodie.datasource.hive_sync.**",
                  "hoodie.datasource.meta.sync.**",
                  "hoodie.datasource.meta_sync.*",
                  "hoodie.meta.sync.*"),
              accepted(
                      "table_changes, renaming columns and widening types need nothing switched on",
                      "delta.enableChangeDataFeed",
                      "delta.columnMapping.*",
                      "delta.enableTypeWidening")
                  .onlyIn(TABLE, WRITE),
              accepted(
                  "They tune Delta's writer",
                  "delta.autoOptimize.*",
                  "delta.checkpoint*",
                  "delta.enableDeletionVectors",
                  "delta.feature.*",
                  "delta.isolationLevel",
                  "delta.minReaderVersion",
                  "delta.minWriterVersion",
                  "delta.randomizeFilePrefixes",
                  "delta.randomPrefixLength",
                  "delta.tuneFileSizesForRewrites",
                  "optimizeWrite"),
              accepted(
                  "They tune Iceberg's readers and writers",
                  "commit.manifest*",
                  "commit.retry.*",
                  "fanout-enabled",
                  "read.parquet.*",
                  "read.split.*",
                  "write.*distribution-mode",
                  "write.*.isolation-level",
                  "write.metadata.*",
                  "write.object-storage.*",
                  "write.parquet.*",
                  "write.spark.fanout.enabled")));

  private OtherSettings() {}

  private static String use(Setting setting) {
    return "Use " + setting;
  }

  static Optional<OtherNames> covering(String name, Set<Scope> place) {
    return ALL.stream().filter(group -> group.covers(name, place)).findFirst();
  }
}
