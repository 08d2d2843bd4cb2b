package io.hudisql.planner.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.NewTable;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The table that a CREATE statement describes. */
public final class TableRequest {
  private final SparkSession session;
  private final CatalogTable description;
  private final TableIdentifier name;
  private final @Nullable LogicalPlan query;
  private final StructType columns;
  private final Map<String, String> settings;
  private final List<String> partitionColumns;
  private final Map<String, String> constraints = new TreeMap<>();
  private final List<List<String>> clusterColumns;
  private @Nullable String view;

  public TableRequest(SparkSession session, CatalogTable description, @Nullable LogicalPlan query) {
    this.session = session;
    Map<String, String> properties = Scala.map(description.properties());
    Map<String, String> options = Scala.map(description.storage().properties());
    takeConstraints(options);
    takeConstraints(properties);
    clusterColumns =
        ClusterColumns.parse(
            Optional.ofNullable(properties.remove(ClusterColumns.PROPERTY)).orElse("[]"));
    SettingCheck.PROPERTY.check(properties);
    (query == null ? SettingCheck.PROPERTY : SettingCheck.WRITE_OPTION).check(options);
    SessionCatalog catalog = session.sessionState().catalog();
    boolean byPath = HudiEntries.isPath(description.identifier());
    this.name =
        byPath
            ? CatalogTables.name(
                catalog.getCurrentDatabase(),
                new Path(description.identifier().table()).getName().replaceAll("\\W", "_"))
            : CatalogRules.LINE.qualified(catalog, description.identifier());
    this.description =
        CatalogTables.withName(
            CatalogTables.withProperties(description, properties, options),
            byPath ? description.identifier() : name);
    this.query = query;
    columns =
        query == null ? declaredColumns(description.schema()) : CatalogRules.LINE.ofQuery(query);
    settings = HudiEntries.settingsOf(description);
    partitionColumns = Scala.list(description.partitionColumnNames());
    partitionColumns.replaceAll(
        given ->
            FieldPath.find(columns, given)
                .filter(field -> !field.storedName().equalsIgnoreCase(given))
                .map(FieldPath::storedName)
                .orElse(given));
    if (partitionColumns.isEmpty() && settings.containsKey(TableProperties.PARTITION_FIELDS)) {
      TableProperties.columnList(settings.getOrDefault(TableProperties.PARTITION_FIELDS, ""))
          .forEach(field -> partitionColumns.add(field.split(":", -1)[0]));
    }
    Scala.optional(description.bucketSpec()).ifPresent(this::declareBuckets);
    if (query != null) {
      SyncOptions.checkAreFor(session, displayName(), options);
    }
    if (isByPath()) {
      checkNeedsNoEntry();
    }
  }

  /** Adds settings that the table is to store, unless it has its own, and its entry is not. */
  public TableRequest inheriting(Map<String, String> more) {
    more.forEach(settings::putIfAbsent);
    return this;
  }

  /** Makes the table a materialized view that declares this. */
  public TableRequest asView(String definition) {
    view = definition;
    return this;
  }

  /** A table and a materialized view do not take each other's place. */
  public void checkMayReplace(Definition old) {
    if (view == null) {
      MaterializedViews.refuse(old, "a statement that defines a table");
    } else if (!MaterializedViews.isOne(old)) {
      throw ErrorClass.HUDI_NOT_A_VIEW.with("CREATE OR REPLACE MATERIALIZED VIEW", displayName());
    }
  }

  private void takeConstraints(Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          if (key.matches(Pattern.quote(Declarations.CONSTRAINT) + ".+")) {
            constraints.put(key.toLowerCase(Locale.ROOT), value);
          } else if ((key.startsWith("hudi-sql.") && !key.equals(Setting.ICEBERG.key()))
              || key.startsWith("spark.sql.")) {
            String meant = key.contains("iceberg") ? ". Use " + Setting.ICEBERG.key() : "";
            throw ErrorClass.HUDI_INVALID_PROPERTY.with(
                key, value, "that name is reserved" + meant);
          }
        });
    properties.keySet().removeIf(key -> key.startsWith(Declarations.CONSTRAINT));
  }

  private void checkNeedsNoEntry() {
    Set<String> names = Scala.map(description.properties()).keySet();
    if (description.comment().isDefined()
        || description.storage().locationUri().isDefined()
        || Stream.concat(
                names.stream(), Scala.map(description.storage().properties()).keySet().stream())
            .anyMatch(key -> !TableProperties.hudiKey(key).isPresent())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "keep a COMMENT, a LOCATION or properties other than Hudi's",
          displayName(),
          "only a catalog can hold them, so give the table a name");
    }
  }

  /** Whether the table is named as {@code hudi.`path`}, and so gets no entry. */
  public boolean isByPath() {
    return HudiEntries.isPath(description.identifier());
  }

  /** The columns and constraints, checked against each other. */
  public Map<String, String> declarations() {
    constraints.forEach(
        (key, sql) ->
            Constraints.check(
                displayName(), columns, key.substring(Declarations.CONSTRAINT.length()), sql));
    Map<String, String> declarations = new TreeMap<>(constraints);
    declarations.put(StoredSettings.COLUMNS, columns.json());
    declarations.putAll(clustering());
    declarations.compute(Declarations.VIEW, (key, none) -> view);
    return declarations;
  }

  /** The parts of each name in its CLUSTER BY. */
  public List<List<String>> clusterColumns() {
    return clusterColumns;
  }

  /** The declaration of its CLUSTER BY, if it has one. */
  public Map<String, String> clustering() {

    Map<String, String> all = new HashMap<>(settings);
    all.putIfAbsent(Settings.INDEX_TYPE, NewTable.impliedIndexType(settings));
    Map<String, String> declaration = new HashMap<>();
    ClusterColumns.declare(
        declaration,
        clusterColumns,
        columns,
        partitionColumns,
        Settings.of(all, Collections.emptyMap()));
    return declaration;
  }

  /** The settings that the table will need but not store. */
  public Map<String, String> credentials() {
    Map<String, String> credentials = new TreeMap<>(settings);
    credentials.keySet().removeIf(key -> !StoredSettings.isCredential(key));
    return credentials;
  }

  /** The entry of the table that is being replaced, with this request's properties and comment. */
  public CatalogTable replacing(CatalogTable entry) {
    StructField[] uncommented =
        Arrays.stream(entry.schema().fields())
            .map(column -> DataTypes.createStructField(column.name(), column.dataType(), true))
            .toArray(StructField[]::new);
    return CatalogTables.withComment(
        CatalogTables.with(
            entry,
            entry.tableType(),
            CatalogTables.withOptions(
                entry.storage(), Scala.map(description.storage().properties())),
            new StructType(uncommented),
            Scala.list(entry.partitionColumnNames()),
            Scala.map(description.properties())),
        Scala.optional(description.comment()).orElse(null));
  }

  /** SHOW CREATE TABLE of older Hudi releases lists the meta columns. */
  private static StructType declaredColumns(StructType declared) {
    boolean listsMeta =
        Arrays.asList(declared.fieldNames()).containsAll(HoodieRecord.HOODIE_META_COLUMNS);
    StructType columns =
        new StructType(
            Arrays.stream(declared.fields())
                .filter(field -> !listsMeta || !TableSchema.isMetaColumn(field.name()))
                .toArray(StructField[]::new));
    return CatalogRules.LINE.declared(columns, "CREATE TABLE");
  }

  private void declareBuckets(BucketSpec buckets) {
    if (buckets.sortColumnNames().nonEmpty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "keep buckets sorted", displayName(), "leave out SORTED BY");
    }
    settings.put(Settings.INDEX_TYPE, "BUCKET");
    settings.put(Settings.BUCKETS, Integer.toString(buckets.numBuckets()));
    settings.put(
        Settings.BUCKET_FIELDS,
        Scala.stream(buckets.bucketColumnNames())
            .map(AvroNames::of)
            .collect(Collectors.joining(",")));
  }

  public TableIdentifier name() {
    return name;
  }

  public String displayName() {
    return isByPath()
        ? "hudi.`" + description.identifier().table() + "`"
        : HudiEntries.displayName(name);
  }

  public CatalogTable description() {
    return description;
  }

  public Optional<LogicalPlan> query() {
    return Optional.ofNullable(query);
  }

  /** None if the statement only registers a table that exists. */
  public StructType columns() {
    return columns;
  }

  public List<String> partitionColumns() {
    return partitionColumns;
  }

  public Map<String, String> settings() {
    return settings;
  }

  public Path location() {
    if (isByPath()) {
      return new Path(description.identifier().table());
    }
    SessionCatalog catalog = session.sessionState().catalog();
    return new Path(
        Scala.optional(description.storage().locationUri())
            .map(given -> CatalogRules.LINE.location(catalog, given, name.database().get()))
            .orElseGet(() -> catalog.defaultTablePath(name)));
  }

  /** Checks the request as that of a new table. */
  public NewTable newTable() {
    return newTable(Collections.emptyMap());
  }

  /** The same, with settings for where the request is silent. */
  public NewTable newTable(Map<String, String> defaults) {
    if (columns.isEmpty()) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(location());
    }
    List<String> named = new ArrayList<>(partitionColumns);
    List<PartitionTransform> hidden = PartitionTransform.takeFrom(named, columns);
    StructType stored = PartitionTransform.addedTo(columns, hidden);
    List<String> partitions = resolve("PARTITIONED BY", stored, named, Partitioning::canHold);
    String schema =
        StorableTypes.avro(StorableTypes.partitionsLast(stored, partitions), name.table());
    Map<String, String> all = new TreeMap<>(defaults);
    if (!hidden.isEmpty()) {
      checkPathsAreOurs(hidden.get(0));
      all.put(StoredSettings.PARTITIONING, PartitionTransform.setting(hidden));
    }
    Retention.putAll(all, settings);
    for (String key :
        Arrays.asList(
            TableProperties.PRIMARY_KEY, TableProperties.ORDERING_FIELDS, Settings.BUCKET_FIELDS)) {
      all.computeIfPresent(
          key,
          (unused, list) -> {
            List<String> names =
                resolve(
                    key,
                    columns,
                    TableProperties.columnList(list),
                    key.equals(TableProperties.ORDERING_FIELDS)
                        ? StorableTypes::isComparable
                        : StorableTypes::isScalar);
            return names.isEmpty() ? null : String.join(",", names);
          });
    }
    List<String> keys =
        TableProperties.columnList(all.getOrDefault(TableProperties.PRIMARY_KEY, ""));
    if (keys.isEmpty() && all.containsKey(TableProperties.ORDERING_FIELDS)) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          "orderingFields",
          all.get(TableProperties.ORDERING_FIELDS),
          "it orders the rows of one key, so the table needs a primaryKey too");
    }
    if (!keys.containsAll(
        TableProperties.columnList(all.getOrDefault(Settings.BUCKET_FIELDS, "")))) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          Settings.BUCKET_FIELDS,
          all.getOrDefault(Settings.BUCKET_FIELDS, ""),
          "buckets are chosen by columns of the primaryKey");
    }
    all.putAll(declarations());
    return new NewTable(schema, partitions, all);
  }

  private void checkPathsAreOurs(PartitionTransform transform) {
    Settings given = Settings.of(settings, Collections.emptyMap());
    for (Setting other :
        Arrays.asList(
            Setting.KEY_GENERATOR, Setting.PARTITION_FIELDS, Setting.DROP_PARTITION_COLUMNS)) {
      if (given.text(other).filter(value -> !value.equals("false")).isPresent()) {
        throw PartitionTransform.invalid(
            transform.toString(), "it cannot be combined with " + other);
      }
    }
  }

  /** Settings hold an unusual name in its stored form, which its user would not know. */
  private String asTyped(String property, String stored) {
    Map<String, String> typed = Scala.map(description.storage().properties());
    typed.putAll(Scala.map(description.properties()));
    return typed.entrySet().stream()
        .filter(each -> TableProperties.hudiKey(each.getKey()).equals(Optional.of(property)))
        .map(Map.Entry::getValue)
        .filter(value -> !value.contains(stored))
        .findFirst()
        .orElse(stored);
  }

  /** The names as the columns spell them. */
  private List<String> resolve(
      String property, StructType columns, List<String> names, Predicate<DataType> allowed) {
    String shown = shown(property);
    List<String> resolved = new ArrayList<>();
    for (String given : names) {
      FieldPath field =
          FieldPath.find(columns, given)
              .orElseThrow(
                  () ->
                      ErrorClass.HUDI_INVALID_PROPERTY.with(
                          shown,
                          asTyped(property, given),
                          "there is no such column among "
                              + Arrays.toString(columns.fieldNames())));
      if (!allowed.test(field.type()) || resolved.contains(field.storedName())) {
        throw ErrorClass.HUDI_INVALID_PROPERTY.with(
            shown,
            given,
            resolved.contains(field.storedName())
                ? "it is named twice"
                : "a column of type " + field.type().sql() + " cannot serve there");
      }
      resolved.add(field.storedName());
    }
    return resolved;
  }

  /**
   * Fails if the request asks for another key, partitioning, clustering or type than the table has.
   */
  public void checkAgreesWith(Definition table) {
    differenceFrom(table, false).ifPresent(this::mismatch);
    if (!clusterColumns.isEmpty()) {
      difference(
              "CLUSTER BY",
              clusterColumns.stream().map(AvroNames::of).collect(Collectors.toList()),
              table.clusterFields())
          .ifPresent(this::mismatch);
    }
  }

  /**
   * The first thing that the request asks for and the table cannot become.
   *
   * @param complete whether what the request leaves out counts as asking for none
   */
  public Optional<String> differenceFrom(Definition table, boolean complete) {
    Map<String, String> asked = new TreeMap<>(settings);
    asked.remove(TableProperties.PARTITION_FIELDS);
    if (query != null) {
      asked.remove(JobNames.TABLE_NAME);
    }
    if (complete) {
      asked.putIfAbsent(TableProperties.PRIMARY_KEY, "");
      asked.putIfAbsent(TableProperties.ORDERING_FIELDS, "");
      asked.putIfAbsent(TableProperties.TYPE, HoodieTableType.COPY_ON_WRITE.name());
      if (table.createdHere()) {
        asked.putIfAbsent(Settings.INDEX_TYPE, NewTable.impliedIndexType(asked));
      }
      if (table.settings().with(asked).keepsKeyRulesOf(table.settings())) {
        asked.remove(Settings.INDEX_TYPE);
      }
    }
    List<String> differences = new ArrayList<>();
    if (complete || !partitionColumns.isEmpty()) {
      difference("partitioning", partitionColumns, table.partitionedBy())
          .ifPresent(differences::add);
    }
    asked.forEach(
        (key, value) ->
            FixedProperties.conflictWithLayout(table, key, value)
                .flatMap(actual -> difference(shown(key), "'" + value + "'", "'" + actual + "'"))
                .ifPresent(differences::add));
    return differences.stream().findFirst();
  }

  /** Fails if the statement lists columns or constraints that are not the table's. */
  public void checkColumns(TableSchema table) {
    if (!columns.isEmpty()) {
      difference("columns", describe(columns), describe(table.columns())).ifPresent(this::mismatch);
    }
    for (StructField column : columns.fields()) {
      StructField stored =
          table.columns().fields()[FieldPath.indexOf(table.columns(), column.name())];
      ComputedColumns.clauseOf(column)
          .flatMap(
              clause ->
                  difference(
                      column.name(),
                      clause,
                      ComputedColumns.clauseOf(stored).orElse("no such clause")))
          .ifPresent(this::mismatch);
    }
    constraints.forEach(
        (key, sql) ->
            difference(key, sql.trim(), table.definition().settings().text(key).orElse("none"))
                .ifPresent(this::mismatch));
  }

  private static Set<String> describe(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(
            field ->
                field.name().toLowerCase(Locale.ROOT)
                    + " "
                    + StorableTypes.stored(field.dataType()).catalogString())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Optional<String> difference(String what, Object asked, Object actual) {
    return asked.toString().equalsIgnoreCase(actual.toString())
        ? Optional.empty()
        : Optional.of("the statement has " + what + " " + asked + ", the table " + actual);
  }

  private void mismatch(String difference) {
    throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(displayName(), difference);
  }

  /** A setting's name as users write it. */
  private static String shown(String key) {
    return Setting.find(key).map(Setting::shownName).orElse(key);
  }
}
