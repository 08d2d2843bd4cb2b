package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.NamedIndexes;
import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** CREATE INDEX, DROP INDEX, REFRESH INDEX and SHOW INDEXES. */
public final class IndexCommands {
  public static final StructType LISTING =
      StructType.fromDDL("index_name STRING, index_type STRING, col_name STRING");

  private final SparkSession session;
  private final Target target;
  private final TableHandle handle;
  private final Indexes indexes;

  public IndexCommands(SparkSession session, Target target) {
    this.session = session;
    this.target = target;
    this.handle = HudiTable.from(target.table()).handle(session);
    this.indexes = IndexBuildJob.indexesOf(session, handle);
  }

  public List<Row> create(IndexRequest request, boolean ifNotExists) throws IOException {
    return changing(
        "CREATE INDEX",
        snapshot -> {
          if (find(snapshot, request.name()).isPresent()) {
            if (!ifNotExists) {
              throw ErrorClass.HUDI_INDEX_EXISTS.with(handle.name(), request.name());
            }
          } else if (request.fullName().startsWith(NamedIndexes.STATISTICS)) {
            nameStatistics(snapshot, request.definition());
          } else {
            build(snapshot, request.definition());
          }
        });
  }

  private void build(Snapshot snapshot, HoodieIndexDefinition index) throws IOException {
    boolean ofKeys = index.getIndexName().equals(IndexNames.RECORD);
    boolean byPartition = ofKeys && HoodieRecordIndex.isPartitioned(index);
    if (ofKeys) {
      checkUniqueKeys(snapshot, byPartition);
    }
    readyForIndexer(session, handle, "CREATE INDEX");
    indexes.build(index.getIndexName(), Optional.of(index));
    if (ofKeys && !byPartition && hasKeysPerPartition(snapshot.definition())) {
      SettingsUpdate.apply(snapshot, stored -> stored.put(Settings.KEYS_INDEXED_GLOBALLY, "true"));
    }
  }

  private void nameStatistics(Snapshot snapshot, HoodieIndexDefinition index) throws IOException {
    TableDefinition table = snapshot.definition();
    if (!IndexedColumns.of(snapshot.metaClient(), table)
        .names()
        .containsAll(index.getSourceFields())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "index a column that has no statistics",
          handle.name(),
          "table version 6 has no other index on a column. CALL upgrade_table gives it one");
    }
    if (!table.indexes().contains(IndexNames.COLUMN_STATS)) {
      readyForIndexer(session, handle, "CREATE INDEX");
      indexes.build(IndexNames.COLUMN_STATS, Optional.empty());
    }
    NamedIndexes.nameStatistics(handle.latest(), index);
  }

  /** A table made elsewhere has its own writers' rules, which we cannot change. */
  private static boolean hasKeysPerPartition(TableDefinition table) {
    return table.createdHere()
        && !table.partitionFields().isEmpty()
        && !table.settings().globalIndex()
        && !table.settings().bucketIndex();
  }

  /**
   * Hudi's indexer starts from the last commit and replays what followed, and replaying a restore
   * would undo the new index. So an empty commit is added where the last is missing or too early.
   */
  public static void readyForIndexer(SparkSession session, TableHandle handle, String statement)
      throws IOException {
    Snapshot snapshot = handle.latest();
    Option<HoodieInstant> last = snapshot.commits().lastInstant();
    if (!last.isPresent()
        || !snapshot
            .metaClient()
            .getActiveTimeline()
            .getRestoreTimeline()
            .findInstantsAfter(last.get().requestedTime())
            .empty()) {
      Target table = new Target(HudiTables.relation(new HudiTable(session, snapshot, null)));
      new StatementRun(session, new RowStatement(statement, table), new StatementMetrics())
          .preparedBy(transaction -> true)
          .commit();
    }
  }

  /** The record index has one place for each key, so a reader that trusts it would miss a row. */
  private void checkUniqueKeys(Snapshot snapshot, boolean byPartition) {
    Optional<String> repeated =
        new KeyAudit(session, target, snapshot)
            .repeatedKeys(byPartition ? target.partitionPath() : Exprs.text(""));
    if (repeated.isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "create a record index",
          handle.name(),
          repeated.get()
              + ". If keys are unique only within a partition, add OPTIONS (isPartitioned = 'true')");
    }
  }

  public List<Row> drop(String name, boolean ifExists) throws IOException {
    return changing(
        "DROP INDEX",
        snapshot -> {
          if (ifExists && !find(snapshot, name).isPresent()) {
            return;
          }
          String index = existing(snapshot, name);
          TableDefinition table = snapshot.definition();
          if (index.equals(IndexNames.RECORD)
              && (table.settings().indexType().contains("RECORD_")
                  || table.indexes().stream()
                      .anyMatch(other -> other.startsWith(IndexNames.SECONDARY)))) {
            throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                "drop the record index",
                handle.name(),
                "a secondary index or hoodie.index.type relies on it");
          }
          if (index.equals(IndexNames.COLUMN_STATS)
              && table.indexes().contains(IndexNames.PARTITION_STATS)) {
            indexes.drop(IndexNames.PARTITION_STATS);
          }
          NamedIndexes.forget(snapshot, index);
          if (table.indexes().contains(index)) {
            indexes.drop(index);
          }
          if (index.equals(IndexNames.RECORD)
              && table.settings().flag(Settings.KEYS_INDEXED_GLOBALLY, false)) {
            SettingsUpdate.apply(snapshot, stored -> stored.remove(Settings.KEYS_INDEXED_GLOBALLY));
          }
        });
  }

  public List<Row> refresh(String name) throws IOException {
    return changing(
        "REFRESH INDEX",
        snapshot -> {
          String index = existing(snapshot, name);
          readyForIndexer(session, handle, "REFRESH INDEX");
          indexes.rebuild(NamedIndexes.partitionOf(index)::equals);
        });
  }

  public List<Row> show() {
    return new ArrayList<>(listed(handle.latest()).values());
  }

  private static Map<String, Row> listed(Snapshot snapshot) {
    Map<String, Row> rows = new TreeMap<>();
    snapshot
        .definition()
        .indexes()
        .forEach(name -> rows.put(name, RowFactory.create(name, name, "")));
    NamedIndexes.of(snapshot)
        .forEach(
            (name, index) ->
                rows.put(
                    name,
                    RowFactory.create(
                        name, index.getIndexType(), String.join(",", index.getSourceFields()))));
    rows.remove(IndexNames.FILES);
    return rows;
  }

  /** An index goes by the name that CREATE INDEX gave it, or by the one that SHOW INDEXES lists. */
  private static Optional<String> find(Snapshot snapshot, String name) {
    return listed(snapshot).keySet().stream()
        .filter(
            index ->
                Stream.of(
                        "",
                        IndexNames.SECONDARY + "_",
                        IndexNames.EXPRESSION + "_",
                        NamedIndexes.STATISTICS)
                    .anyMatch(prefix -> index.equalsIgnoreCase(prefix + name)))
        .findFirst();
  }

  private String existing(Snapshot snapshot, String name) {
    return find(snapshot, name)
        .orElseThrow(() -> ErrorClass.HUDI_INDEX_NOT_FOUND.with(handle.name(), name));
  }

  private interface Change {
    void apply(Snapshot snapshot) throws IOException;
  }

  /** A pending write would miss the index, and Hudi's indexer would wait for it. */
  private List<Row> changing(String statement, Change change) throws IOException {
    Transactions transactions = StatementRun.transactions(session, handle);
    return transactions
        .lock()
        .holding(
            () -> {
              LiveWriters writers =
                  LiveWriters.afterRollingBackTheDead(handle, transactions.engine());
              writers.refuse(writers.all(), statement);
              change.apply(writers.snapshot());
              return Collections.emptyList();
            });
  }
}
