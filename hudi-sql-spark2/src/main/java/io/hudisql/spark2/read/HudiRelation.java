package io.hudisql.spark2.read;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.scan.PlannedTable;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark2.compat.Spark2Plans;
import io.hudisql.spark2.table.Hudi0Features;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.spark2.table.Hudi0Table;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CatalystScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A Hudi table as a relation of Spark 2.4. */
public final class HudiRelation extends BaseRelation implements PlannedTable, CatalystScan {
  private final SparkSession session;
  private final TableSchema schema;
  private final @Nullable ScanScope scope;
  private volatile Hudi0Snapshot snapshot;

  /** A table that each query reads at its latest commit. */
  public HudiRelation(SparkSession session, Hudi0Snapshot snapshot, @Nullable CatalogTable entry) {
    this(
        session,
        snapshot,
        new TableSchema(
            snapshot.definition(),
            entry == null ? Collections.emptyList() : Arrays.asList(entry.schema().fieldNames())),
        null);
  }

  private HudiRelation(
      SparkSession session, Hudi0Snapshot snapshot, TableSchema schema, @Nullable ScanScope scope) {
    this.session = session;
    this.snapshot = snapshot;
    this.schema = schema;
    this.scope = scope;
  }

  public static HudiRelation from(PlannedTable table) {
    return (HudiRelation) table;
  }

  /** The table that a plan node reads, if it is one of these. */
  public static Optional<HudiRelation> of(LogicalPlan node) {
    return node instanceof LogicalRelation
            && ((LogicalRelation) node).relation() instanceof HudiRelation
        ? Optional.of((HudiRelation) ((LogicalRelation) node).relation())
        : Optional.empty();
  }

  @Override
  public HudiRelation pinned(TableSnapshot at, ScanScope newScope) {
    return new HudiRelation(session, Hudi0Snapshot.from(at), schema, newScope);
  }

  private HudiRelation reopened(Hudi0Snapshot latest) {
    return new HudiRelation(
        session,
        latest,
        new TableSchema(latest.definition(), Arrays.asList(schema.columns().fieldNames())),
        null);
  }

  @Override
  public HudiRelation withOptions(SparkSession current, Map<String, String> options) {
    return reopened(handle(current).withOptions(options).latest());
  }

  @Override
  public LogicalPlan reading(List<AttributeReference> output) {
    return Spark2Plans.relation(this, output, null);
  }

  @Override
  public LogicalPlan inPlaceOf(LogicalPlan node) {
    return reading(Scala.list(((LogicalRelation) node).output()));
  }

  @Override
  public List<AttributeReference> withMetaColumns(LogicalPlan node) {
    List<AttributeReference> output = Scala.list(((LogicalRelation) node).output());
    if (output.stream().noneMatch(column -> TableSchema.isMetaColumn(column.name()))) {
      HoodieRecord.HOODIE_META_COLUMNS.forEach(
          name -> output.add(Exprs.attribute(name, DataTypes.StringType, true)));
    }
    return output;
  }

  @Override
  public boolean isPinned() {
    return scope != null;
  }

  public Hudi0Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public TableSchema tableSchema() {
    return schema;
  }

  @Override
  public String name() {
    return schema.definition().name();
  }

  @Override
  public String location() {
    return schema.definition().location();
  }

  /** The table's handle under the settings that a session has now. */
  public Hudi0Table handle(SparkSession current) {
    return snapshot
        .handle()
        .inSession(Sessions.hadoopConf(current), Sessions.hudiSettings(current));
  }

  @Override
  public SQLContext sqlContext() {
    return session.sqlContext();
  }

  @Override
  public StructType schema() {
    return schema.columns();
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  public long sizeInBytes() {
    Hudi0Snapshot current = scope == null ? latest() : snapshot;
    List<Slice> slices =
        scope != null && scope.isPruned()
            ? scope.candidates(current, partition -> true)
            : current.slices(partition -> true);
    return slices.stream().mapToLong(Slice::bytes).sum();
  }

  Hudi0Snapshot latest() {
    Hudi0Snapshot latest = handle(session).latest();
    // The earlier one has its listing already.
    snapshot = latest.isLike(snapshot) ? snapshot : latest;
    return snapshot;
  }

  /** The table as one query reads it. */
  HudiRelation heldAt(Hudi0Snapshot latest) {
    if (session.conf().contains(Setting.AS_OF_INSTANT.key())
        || !session.conf().get(Setting.QUERY_TYPE.key(), "snapshot").equalsIgnoreCase("snapshot")) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "A session's as.of.instant or query type",
          "Give it as an option of spark.read.format(\"hudi\")");
    }
    if (!schema.canRead(latest.definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          name(),
          "a column was dropped, renamed or given another type after the query was analysed");
    }
    return pinned(latest, ScanScope.unrecorded());
  }

  @Override
  @SuppressWarnings("unchecked") // Without conversion, Spark takes internal rows under this type.
  public RDD<Row> buildScan(
      scala.collection.Seq<Attribute> columns, scala.collection.Seq<Expression> conditions) {
    if (scope == null) {
      return heldAt(latest()).buildScan(columns, conditions);
    }
    Hudi0Features.checkReadable(snapshot.definition());
    List<Slice> slices =
        scope.candidates(snapshot, new PartitionFilter(snapshot, schema, Scala.list(conditions)));
    StructType output =
        DataTypes.createStructType(
            Scala.stream(columns)
                .map(
                    column ->
                        DataTypes.createStructField(
                            column.name(), column.dataType(), column.nullable()))
                .collect(Collectors.toList()));
    Hudi0SliceReader reader =
        new Hudi0SliceReader(
            session,
            snapshot,
            schema,
            slices,
            output,
            Spark2Plans.sourceFilters(Scala.list(conditions), this::isStoredAsDeclared));
    List<List<SlicePart>> tasks = scope.tasks(session, slices);
    JavaSparkContext spark = Sessions.context(session);
    JavaRDD<InternalRow> rows =
        tasks.isEmpty()
            ? spark.emptyRDD()
            : spark.parallelize(tasks, tasks.size()).flatMap(List::iterator).flatMap(reader::read);
    return (RDD<Row>) (RDD<?>) rows.rdd();
  }

  private boolean isStoredAsDeclared(Attribute column) {
    return StorableTypes.stored(column.dataType()).sameType(column.dataType());
  }

  /** Spark's cache finds a table by this, and must never stand in for a pinned one. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof HudiRelation
            && !isPinned()
            && !((HudiRelation) other).isPinned()
            && location().equals(((HudiRelation) other).location()));
  }

  @Override
  public int hashCode() {
    return location().hashCode();
  }

  @Override
  public String toString() {
    return "HudiScan " + name();
  }
}
