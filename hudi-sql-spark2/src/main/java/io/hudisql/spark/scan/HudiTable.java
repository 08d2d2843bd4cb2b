package io.hudisql.spark.scan;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.read.SlicePart;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.schema.StorableTypes;
import io.hudisql.spark.schema.TableSchema;
import io.hudisql.spark.session.Sessions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CatalystScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A Hudi table in a plan. Its writes never run through this class: HoodieAnalysis takes them. */
public final class HudiTable extends BaseRelation implements CatalystScan {
  private final SparkSession session;
  private final TableSchema schema;
  private final @Nullable ScanScope scope;
  private volatile Snapshot snapshot;

  /** A table that each query reads at its latest commit. */
  public HudiTable(SparkSession session, Snapshot snapshot, @Nullable CatalogTable entry) {
    this(
        session,
        snapshot,
        new TableSchema(
            snapshot.definition(),
            entry == null ? Collections.emptyList() : Arrays.asList(entry.schema().fieldNames())),
        null);
  }

  private HudiTable(
      SparkSession session, Snapshot snapshot, TableSchema schema, @Nullable ScanScope scope) {
    this.session = session;
    this.snapshot = snapshot;
    this.schema = schema;
    this.scope = scope;
  }

  /** The table that a plan node reads, if it is one of these. */
  public static Optional<HudiTable> of(LogicalPlan node) {
    return node instanceof LogicalRelation
            && ((LogicalRelation) node).relation() instanceof HudiTable
        ? Optional.of((HudiTable) ((LogicalRelation) node).relation())
        : Optional.empty();
  }

  /** This table, held at one snapshot. */
  public HudiTable pinned(Snapshot at, ScanScope newScope) {
    return new HudiTable(session, at, schema, newScope);
  }

  /** The same table as another handle has opened it. */
  public HudiTable reopened(Snapshot latest) {
    return new HudiTable(
        session,
        latest,
        new TableSchema(latest.definition(), Arrays.asList(schema.columns().fieldNames())),
        null);
  }

  public boolean isPinned() {
    return scope != null;
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public TableSchema tableSchema() {
    return schema;
  }

  public String name() {
    return schema.definition().name();
  }

  public String location() {
    return schema.definition().location();
  }

  /** The table's handle under the settings that a session has now. */
  public TableHandle handle(SparkSession current) {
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
    Snapshot current = current();
    List<Slice> slices =
        scope != null && scope.isPruned()
            ? scope.candidates(current, partition -> true)
            : current.slices(partition -> true);
    return slices.stream().mapToLong(Slice::bytes).sum();
  }

  private Snapshot current() {
    if (scope != null) {
      return snapshot;
    }
    Snapshot latest = handle(session).latest();
    if (!schema.canRead(latest.definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          name(),
          "a column was dropped, renamed or given another type after the query was analysed");
    }
    // The earlier one has its listing already.
    snapshot = latest.hasCommitsOf(snapshot) ? snapshot : latest;
    return snapshot;
  }

  @Override
  @SuppressWarnings("unchecked") // Without conversion, Spark takes internal rows under this type.
  public RDD<Row> buildScan(
      scala.collection.Seq<Attribute> columns, scala.collection.Seq<Expression> conditions) {
    if (scope == null
        && (session.conf().contains(Setting.AS_OF_INSTANT.key())
            || !session
                .conf()
                .get(Setting.QUERY_TYPE.key(), "snapshot")
                .equalsIgnoreCase("snapshot"))) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "A session's as.of.instant or query type",
          "Give it as an option of spark.read.format(\"hudi\")");
    }
    Snapshot current = current();
    TableFeatures.checkReadable(current.definition());
    ScanScope within = scope == null ? ScanScope.unrecorded() : scope;
    List<Slice> slices =
        within.candidates(current, new PartitionFilter(schema, Scala.list(conditions)));
    StructType output =
        DataTypes.createStructType(
            Scala.stream(columns)
                .map(
                    column ->
                        DataTypes.createStructField(
                            column.name(), column.dataType(), column.nullable()))
                .collect(Collectors.toList()));
    SliceReader reader =
        new SliceReader(
            session,
            current,
            schema,
            slices,
            output,
            Plans.sourceFilters(Scala.list(conditions), this::isStoredAsDeclared));
    List<List<SlicePart>> tasks = within.tasks(session, slices);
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
        || (other instanceof HudiTable
            && !isPinned()
            && !((HudiTable) other).isPinned()
            && location().equals(((HudiTable) other).location()));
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
