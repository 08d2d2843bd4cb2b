package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.PlannedTable;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.SettingCheck;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.V2TableWithV1Fallback;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A Hudi table as Spark's data source API sees it. */
public final class HudiTable
    implements PlannedTable, SupportsRead, SupportsMetadataColumns, V2TableWithV1Fallback {

  private final SparkSession session;
  private final TableSchema schema;
  private final @Nullable CatalogTable entry;
  private final @Nullable ScanScope scope;
  private final List<Expression> filters;
  private final SliceView view;
  private volatile Snapshot snapshot;

  /** What queries read once another table has taken this one's place. */
  private volatile @Nullable HudiTable successor;

  /** A table that each query reads at its latest commit. */
  public HudiTable(SparkSession session, Snapshot snapshot, @Nullable CatalogTable entry) {
    this(
        session,
        snapshot,
        schemaOf(snapshot, entry),
        entry,
        null,
        Collections.emptyList(),
        SliceView.MERGED);
  }

  private HudiTable(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      @Nullable CatalogTable entry,
      @Nullable ScanScope scope,
      List<Expression> filters,
      SliceView view) {
    this.view = view;
    this.session = session;
    this.snapshot = snapshot;
    this.schema = schema;
    this.entry = entry;
    this.scope = scope;
    this.filters = filters;
  }

  private static TableSchema schemaOf(Snapshot snapshot, @Nullable CatalogTable entry) {
    return new TableSchema(
        snapshot.definition(),
        entry == null ? Collections.emptyList() : Arrays.asList(entry.schema().fieldNames()));
  }

  public static HudiTable from(PlannedTable table) {
    return (HudiTable) table;
  }

  /** The table that a plan node reads, if it is one of these. */
  public static Optional<HudiTable> of(LogicalPlan node) {
    return node instanceof DataSourceV2Relation
            && ((DataSourceV2Relation) node).table() instanceof HudiTable
        ? Optional.of((HudiTable) ((DataSourceV2Relation) node).table())
        : Optional.empty();
  }

  @Override
  public HudiTable pinned(TableSnapshot at, ScanScope newScope) {
    return new HudiTable(session, Snapshot.from(at), schema, entry, newScope, filters, view);
  }

  public HudiTable viewing(SliceView newView) {
    return new HudiTable(session, snapshot, schema, entry, scope, filters, newView);
  }

  public SliceView view() {
    return view;
  }

  /** This table, or the one that has taken its place since a query named it. */
  public HudiTable current() {
    HudiTable next = successor;
    return next == null ? this : next;
  }

  /** The same table as another handle has opened it. */
  public HudiTable reopened(Snapshot latest) {
    return new HudiTable(session, latest, entry).viewing(view);
  }

  /** The table as it was in that snapshot, with the columns that it had then. */
  public HudiTable asOf(Snapshot earlier) {
    return reopened(earlier).pinned(earlier, ScanScope.unrecorded());
  }

  HudiTable filtered(List<Expression> conditions) {
    HudiTable next = successor;
    if (next != null) {
      return next.filtered(conditions);
    }
    return new HudiTable(
        session,
        snapshot,
        schema,
        entry,
        scope == null ? ScanScope.unrecorded() : scope,
        conditions,
        view);
  }

  /** This table, unless it shows other rows than a statement would change. */
  public HudiTable writable() {
    if (isPinned() || view != SliceView.MERGED) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          isPinned() ? "change an earlier version" : "change a read-optimized alias",
          name(),
          "name the table itself");
    }
    return this;
  }

  @Override
  public HudiTable withOptions(SparkSession current, Map<String, String> options) {
    return reopened(handle(current).withOptions(options).recent());
  }

  @Override
  public LogicalPlan reading(List<AttributeReference> output) {
    return Relations.reading(this, output);
  }

  @Override
  public LogicalPlan inPlaceOf(LogicalPlan node) {
    return Relations.withTable(node, this);
  }

  @Override
  public List<AttributeReference> withMetaColumns(LogicalPlan node) {
    return Relations.withMetaColumns(node);
  }

  @Override
  public boolean isPinned() {
    return scope != null;
  }

  void moveTo(Snapshot latest) {
    if (Succession.successorOf(latest.definition()).isPresent()) {
      HudiTable next = reopened(ReplacedTables.current(latest));
      if (entry == null || !next.schema.columns().equals(schema.columns())) {
        Succession.checkCurrent(latest.definition());
      }
      successor = next;
      return;
    }
    if (!schema.canRead(latest.definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          name(),
          "a column was dropped, renamed or given another type after the query was analysed");
    }
    snapshot = latest;
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public TableSchema tableSchema() {
    return schema;
  }

  public Optional<CatalogTable> entry() {
    return Optional.ofNullable(entry);
  }

  @Override
  public String location() {
    return schema.definition().location();
  }

  /** The table's handle under the settings that a session has now. */
  public TableHandle handle(SparkSession current) {
    return snapshot
        .handle()
        .inSession(Sessions.hadoopConf(current), Sessions.hudiSettings(current));
  }

  TableHandle handle() {
    return handle(session);
  }

  @Override
  public String name() {
    return schema.definition().name();
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor, columns(), is derived from it.
  public StructType schema() {
    return ComputedColumns.forSpark(schema.shownColumns());
  }

  @Override
  public Transform[] partitioning() {
    return schema.partitionFields().stream()
        .map(field -> Expressions.identity(field.sql()))
        .toArray(Transform[]::new);
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties =
        entry == null ? new HashMap<>() : new HashMap<>(DdlPlans.asTable(entry).properties());
    properties.putIfAbsent(TableCatalog.PROP_PROVIDER, "hudi");
    properties.putIfAbsent(TableCatalog.PROP_LOCATION, location());
    ClusterColumns.property(schema)
        .ifPresent(names -> properties.put(ClusterColumns.PROPERTY, names));
    // DESCRIBE has no other place for them.
    for (StructField column : schema.columns().fields()) {
      ComputedColumns.clauseOf(column)
          .ifPresent(clause -> properties.put("column " + column.name(), clause));
    }
    return properties;
  }

  /** For streams by the table's name, which go to the format's source and sink in its columns. */
  @Override
  public CatalogTable v1Table() {
    if (entry == null || isPinned()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "start a stream", name(), "use format(\"hudi\") with its path");
    }
    // A source would take the entry's options for the read's own.
    Map<String, String> options = Scala.map(entry.storage().properties());
    options
        .entrySet()
        .removeIf(option -> !SettingCheck.READ_OPTION.accepts(option.getKey(), option.getValue()));
    StructType hudis = session.readStream().format("hudi").load(location()).schema();
    return CatalogTables.with(
        entry,
        entry.tableType(),
        CatalogTables.withOptions(entry.storage(), options),
        hudis,
        Collections.emptyList(),
        Scala.map(entry.properties()));
  }

  /** Accepting any schema stops Spark from aligning columns by its own rules. */
  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ, TableCapability.ACCEPT_ANY_SCHEMA);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    // Bookkeeping first, so that it follows the other columns as it does in the table.
    return Stream.concat(
            Arrays.stream(schema.columns().fields())
                .filter(column -> !schema.isShown(column.name()))
                .map(column -> new MetaColumn(column.name(), column.dataType())),
            HoodieRecord.HOODIE_META_COLUMNS.stream()
                .map(name -> new MetaColumn(name, DataTypes.StringType)))
        .toArray(MetadataColumn[]::new);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    HudiTable next = successor;
    if (next != null) {
      return next.newScanBuilder(options);
    }
    ScanScope slices = scope == null ? ScanScope.unrecorded() : scope;
    return new HudiScanBuilder(
        session,
        snapshot,
        schema,
        view == SliceView.MERGED ? slices : slices.inParts(view::partsOf),
        filters);
  }

  /** Spark's cache finds a table by this, and must never stand in for a pinned one. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof HudiTable
            && !isPinned()
            && !((HudiTable) other).isPinned()
            && view == ((HudiTable) other).view
            && location().equals(((HudiTable) other).location()));
  }

  @Override
  public int hashCode() {
    return location().hashCode();
  }

  private static final class MetaColumn implements MetadataColumn {
    private final String name;
    private final DataType type;

    MetaColumn(String name, DataType type) {
      this.name = name;
      this.type = type;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public DataType dataType() {
      return type;
    }
  }
}
