package io.hudisql.spark.clone;

import io.hudisql.core.commit.CarriedMarks;
import io.hudisql.core.commit.NamedIndexes;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.UnusualProperties;
import io.hudisql.core.write.CodecInUse;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.ddl.ShownProperties;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.upkeep.IndexBuildJob;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.Buckets;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** A Hudi table as the source of a clone, which gets its settings, indexes and positions too. */
final class HudiOriginal implements CloneSource {
  private final SparkSession session;
  private final HudiTable table;
  private final Target rows;
  private final KeyEncoder keys;
  private Snapshot snapshot;
  private boolean keepsIndexes;

  HudiOriginal(SparkSession session, HudiTable table) {
    this.session = session;
    this.table = table;
    this.snapshot = table.snapshot();
    rows = new Target(HudiTables.relation(table));
    keys = new KeyEncoder(table.tableSchema(), () -> rows.anyStoredKey(session, snapshot));
  }

  @Override
  public StructType columns() {
    return table.tableSchema().shownColumns();
  }

  @Override
  public List<String> partitionedBy() {
    return snapshot.definition().partitionedBy();
  }

  @Override
  public Optional<String> comment() {
    return table.entry().flatMap(entry -> Scala.optional(entry.comment()));
  }

  @Override
  public Map<String, String> notes() {
    return ShownProperties.usersOwn(table);
  }

  @Override
  public Map<String, String> properties(Map<String, String> given) throws IOException {
    Map<String, String> properties = ShownProperties.forCopy(table);
    if (given.containsKey(TableProperties.PARTITION_FIELDS)) {
      properties.remove(TableProperties.PARTITION_FIELDS);
      properties.remove(FixedProperties.KEY_GENERATOR);
    }
    Settings settings = snapshot.definition().settings();
    if (!given.containsKey(Settings.BUCKETS)) {
      settings
          .text(Settings.INDEX_TYPE)
          .ifPresent(type -> properties.putIfAbsent(Settings.INDEX_TYPE, type));
    } else {
      properties.remove(Settings.INDEX_TYPE);
    }
    CodecInUse.settingToKeep(CodecInUse.of(snapshot)).forEach(properties::putIfAbsent);
    return properties;
  }

  @Override
  public Map<String, String> innerSettings(Map<String, String> given) {
    TableDefinition source = snapshot.definition();
    Map<String, String> settings = new HashMap<>();
    boolean keepsKeys =
        !given.containsKey(TableProperties.PRIMARY_KEY)
            && !given.containsKey(TableProperties.PARTITION_FIELDS)
            && !given.containsKey(FixedProperties.KEY_GENERATOR);
    if (keepsKeys && source.hiddenPartitions().isEmpty()) {
      Optional.ofNullable(source.config().getKeyGeneratorClassName())
          .filter(name -> name.startsWith("org.apache.hudi.keygen."))
          .ifPresent(name -> settings.put(FixedProperties.KEY_GENERATOR, name));
    }
    if (keepsKeys) {
      settings.putAll(keys.settingsToSpellAlike());
    }
    keepsIndexes =
        keepsKeys
            && given.keySet().stream()
                .noneMatch(
                    key ->
                        Settings.placesRows(key)
                            || key.equals(TableProperties.VERSION)
                            || key.equals(FixedProperties.META_FIELDS)
                            || key.startsWith(HoodieMetadataConfig.METADATA_PREFIX));
    if (keepsIndexes) {
      source
          .settings()
          .declarations()
          .forEach(
              (key, value) -> {
                if (key.equals(Settings.KEYS_INDEXED_GLOBALLY)
                    || (key.startsWith(NamedIndexes.SETTING) && hasColumn(value))) {
                  settings.put(key, value);
                }
              });
    }
    return settings;
  }

  /** An index is today's, and the version may be from before its column. */
  private boolean hasColumn(String name) {
    return FieldPath.find(columns(), name).isPresent();
  }

  /** Under the same key, duplicates that another writer left are rows like any others. */
  @Override
  public RowStatement statement(String name, Target clone) {
    if (!table.isPinned()) {
      snapshot = table.handle(session).current();
      Succession.checkCurrent(snapshot.definition());
      if (!snapshot.definition().hasColumnsOf(table.tableSchema().definition())) {
        throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
            clone.table().name(), "the columns of " + table.name() + " changed meanwhile");
      }
    }
    LogicalPlan all =
        table
            .tableSchema()
            .shown(Plans.project(rows.columns(), rows.scan(snapshot, ScanScope.unrecorded())));
    return keepsKeyRules(clone.schema().definition())
        ? Inserts.asTheyAre(name, clone, all)
        : Inserts.append(name, clone, all);
  }

  private boolean keepsKeyRules(Definition clone) {
    Definition source = snapshot.definition();
    return clone.keyFields().equals(source.keyFields())
        && (source.settings().globalIndex()
            || (!clone.settings().globalIndex()
                && clone.partitionedBy().equals(source.partitionedBy())));
  }

  @Override
  public void handOver(Transaction transaction) throws IOException {
    Map<String, String> positions =
        isView() ? Collections.emptyMap() : CarriedPositions.of(snapshot);
    if (!positions.isEmpty() && !isSelf(transaction.snapshot())) {
      CarriedPositions.copyLists(snapshot, transaction.snapshot());
    }
    transaction.positions().replaceAll(positions);
    transaction.identities().inherit(CarriedMarks.of(snapshot));
  }

  /** The clone of a materialized view is an ordinary table, with the rows that the view shows. */
  private boolean isView() {
    return MaterializedViews.isOne(snapshot.definition());
  }

  private boolean isSelf(Snapshot clone) {
    return clone.definition().location().equals(snapshot.definition().location());
  }

  @Override
  public Optional<List<WrittenFile>> copy(Target clone, Requests.Request<WriteContext> begin)
      throws IOException {
    return canKeepFiles(clone)
        ? Optional.of(
            new SliceCopies(session, snapshot, table.tableSchema(), clone.schema(), begin.run())
                .run(session, snapshot.slices(partition -> true)))
        : Optional.empty();
  }

  /** Whether each file group may stay as it is, with its keys, unchecked. */
  private boolean canKeepFiles(Target clone) {
    TableDefinition source = snapshot.definition();
    TableDefinition target = TableDefinition.from(clone.schema().definition());
    return table.view() == SliceView.MERGED
        && !isView()
        && keepsKeyRules(target)
        && (source.hasRowIndex() || !target.hasRowIndex())
        && target.partitionedBy().equals(source.partitionedBy())
        && target.partitionFields().equals(source.partitionFields())
        && target.slashesDates() == source.slashesDates()
        && spellingOf(target).equals(spellingOf(source))
        && new KeyEncoder(clone.schema(), Optional::empty).spellsAs(keys)
        && clone.schema().orderingFields().stream()
            .allMatch(field -> source.orderingFields().contains(field.storedName()))
        && Constraints.of(source).entrySet().containsAll(Constraints.of(target).entrySet())
        && (target.clusterFields().isEmpty()
            || target.clusterFields().equals(source.clusterFields()))
        && hasSamePartitions(clone);
  }

  private static Map<String, String> spellingOf(TableDefinition table) {
    Map<String, String> properties = new HashMap<>(table.settings().asMap());
    properties.keySet().removeIf(key -> !key.contains(".keygen.timebased."));
    UnusualProperties.of(table)
        .forEach(
            (key, value) -> {
              if (key.contains("keygen")
                  || Arrays.asList(
                          FixedProperties.HIVE_STYLE,
                          FixedProperties.URL_ENCODE,
                          FixedProperties.META_FIELDS,
                          FixedProperties.KEY_GENERATOR,
                          TableProperties.PARTITION_FIELDS)
                      .contains(key)) {
                properties.put(key, value);
              }
            });
    return properties;
  }

  /** Other writers spell some values in their own ways, which the clone would misread. */
  private boolean hasSamePartitions(Target clone) {
    Partitioning before = new Partitioning(table.tableSchema());
    Partitioning after = new Partitioning(clone.schema());
    Optional<Buckets> had = Buckets.of(snapshot.metaClient(), snapshot.definition());
    Optional<Buckets> has =
        Buckets.of(
            HudiTable.from(clone.table()).snapshot().metaClient(), clone.schema().definition());
    Predicate<String> unchecked = snapshot.uncheckedPartitions();
    Function<String, Function<Buckets, List<Object>>> hashing =
        path -> buckets -> Arrays.asList(buckets.hashFields(), buckets.count(path));
    return snapshot.partitions().stream()
        .allMatch(
            path ->
                !unchecked.test(path)
                    && before.valuesOf(path).equals(after.valuesOf(path))
                    && (!has.isPresent()
                        || has.map(hashing.apply(path)).equals(had.map(hashing.apply(path)))));
  }

  /** Hudi's indexer builds those that the clone's settings have not brought. */
  @Override
  public void complete(Target clone) throws IOException {
    TableHandle handle = HudiTable.from(clone.table()).handle(session);
    Set<String> missing = new HashSet<>(snapshot.definition().indexes());
    missing.removeAll(clone.schema().definition().indexes());
    missing.remove(IndexNames.PARTITION_STATS);
    if (!keepsIndexes || missing.isEmpty()) {
      return;
    }
    HudiEngine engine = new ExecutorEngine(session);
    Map<String, Optional<HoodieIndexDefinition>> wanted =
        new Indexes(snapshot.handle(), engine).present();
    wanted.keySet().retainAll(missing);
    wanted.computeIfPresent(IndexNames.COLUMN_STATS, (name, ofSource) -> Optional.empty());
    wanted
        .values()
        .removeIf(
            index ->
                index.isPresent()
                    && MetadataPartitionType.isExpressionOrSecondaryIndex(
                        index.get().getIndexName())
                    && !index.get().getSourceFields().stream().allMatch(this::hasColumn));
    IndexBuildJob.indexesOf(session, handle).ensure(wanted);
  }
}
