package io.hudisql.spark.command;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.table.NewTable;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableProperties;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.schema.Partitioning;
import io.hudisql.spark.schema.StorableTypes;
import io.hudisql.spark.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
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

  public TableRequest(SparkSession session, CatalogTable description, @Nullable LogicalPlan query) {
    this.session = session;
    this.description = description;
    this.name = session.sessionState().catalog().qualifyIdentifier(description.identifier());
    this.query = query;
    columns = query == null ? declaredColumns(description.schema()) : columnsOf(query);
    settings = HudiTables.settingsOf(description);
    partitionColumns = Scala.list(description.partitionColumnNames());
    if (partitionColumns.isEmpty() && settings.containsKey(TableProperties.PARTITION_FIELDS)) {
      TableProperties.columnList(settings.getOrDefault(TableProperties.PARTITION_FIELDS, ""))
          .forEach(field -> partitionColumns.add(field.split(":", -1)[0]));
    }
    Scala.optional(description.bucketSpec()).ifPresent(this::declareBuckets);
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
    return ResolveDefaultColumns.constantFoldCurrentDefaultsToExistDefaults(
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(columns), "CREATE TABLE");
  }

  /**
   * A query's columns keep their comments and lengths, but not what holds only in their own table.
   */
  private static StructType columnsOf(LogicalPlan query) {
    return new StructType(
        Arrays.stream(query.schema().asNullable().fields())
            .map(
                field -> {
                  StructField column =
                      DataTypes.createStructField(
                          field.name(),
                          Scala.optional(CharVarcharUtils.getRawType(field.metadata()))
                              .orElse(field.dataType()),
                          true);
                  StructField stored =
                      CharVarcharUtils.replaceCharVarcharWithStringInSchema(
                              new StructType().add(column))
                          .fields()[0];
                  return Scala.optional(field.getComment()).map(stored::withComment).orElse(stored);
                })
            .toArray(StructField[]::new));
  }

  private void declareBuckets(BucketSpec buckets) {
    if (buckets.sortColumnNames().nonEmpty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "keep buckets sorted", displayName(), "leave out SORTED BY");
    }
    settings.put(Settings.INDEX_TYPE, "BUCKET");
    settings.put(Settings.BUCKETS, Integer.toString(buckets.numBuckets()));
    settings.put(Settings.BUCKET_FIELDS, buckets.bucketColumnNames().mkString(","));
  }

  public TableIdentifier name() {
    return name;
  }

  public String displayName() {
    return HudiTables.displayName(name);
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

  public Map<String, String> settings() {
    return settings;
  }

  public Path location() {
    SessionCatalog catalog = session.sessionState().catalog();
    return new Path(
        Scala.optional(description.storage().locationUri())
            .map(given -> catalog.makeQualifiedTablePath(given, name.database().get()))
            .orElseGet(() -> catalog.defaultTablePath(name)));
  }

  /** Checks the request as that of a new table. */
  public NewTable newTable() {
    if (columns.isEmpty()) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(location());
    }
    HoodieSchema schema = StorableTypes.avro(columns, name.table());
    Map<String, String> all = new TreeMap<>(settings);
    for (String key :
        Arrays.asList(
            TableProperties.PRIMARY_KEY, TableProperties.ORDERING_FIELDS, Settings.BUCKET_FIELDS)) {
      all.computeIfPresent(
          key,
          (unused, list) -> {
            List<String> names =
                resolve(key, TableProperties.columnList(list), StorableTypes::isScalar);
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
    all.put(StoredSettings.COLUMNS, columns.json());
    return new NewTable(
        schema, resolve("PARTITIONED BY", partitionColumns, Partitioning::canHold), all);
  }

  /** The names as the columns spell them. */
  private List<String> resolve(String property, List<String> names, Predicate<DataType> allowed) {
    String shown =
        property.equals(TableProperties.PRIMARY_KEY)
            ? "primaryKey"
            : property.equals(TableProperties.ORDERING_FIELDS) ? "orderingFields" : property;
    List<String> resolved = new ArrayList<>();
    for (String given : names) {
      FieldPath field =
          FieldPath.find(columns, given)
              .orElseThrow(
                  () ->
                      ErrorClass.HUDI_INVALID_PROPERTY.with(
                          shown,
                          given,
                          "there is no such column among "
                              + Arrays.toString(columns.fieldNames())));
      if (!allowed.test(field.type()) || resolved.contains(field.name())) {
        throw ErrorClass.HUDI_INVALID_PROPERTY.with(
            shown,
            given,
            resolved.contains(field.name())
                ? "it is named twice"
                : "a column of type " + field.type().sql() + " cannot serve there");
      }
      resolved.add(field.name());
    }
    return resolved;
  }

  /**
   * Fails if the request asks for another key, partitioning or type than the table has.
   *
   * @param complete whether what the request leaves out counts as asking for none
   */
  public void checkAgreesWith(TableDefinition table, boolean complete) {
    Map<String, List<String>> actual = new LinkedHashMap<>();
    actual.put(TableProperties.PRIMARY_KEY, table.keyFields());
    actual.put(TableProperties.ORDERING_FIELDS, table.orderingFields());
    actual.forEach(
        (key, fields) -> {
          if (complete || settings.containsKey(key)) {
            agree(
                key.equals(TableProperties.PRIMARY_KEY) ? "primaryKey" : "orderingFields",
                TableProperties.columnList(settings.getOrDefault(key, "")),
                fields);
          }
        });
    if (complete || !partitionColumns.isEmpty()) {
      agree("partitioning", partitionColumns, table.partitionFields());
    }
    if (complete || settings.containsKey(TableProperties.TYPE)) {
      agree(
          "type",
          settings.getOrDefault(TableProperties.TYPE, HoodieTableType.COPY_ON_WRITE.name()),
          table.config().getTableType());
    }
    for (String key : Arrays.asList(Settings.INDEX_TYPE, Settings.BUCKETS)) {
      table
          .settings()
          .text(key)
          .filter(value -> settings.containsKey(key))
          .ifPresent(value -> agree(key, settings.getOrDefault(key, ""), value));
    }
  }

  /** Fails if the statement lists columns that are not the table's. */
  void checkColumns(TableSchema table) {
    if (!columns.isEmpty()) {
      agree("columns", describe(columns), describe(table.columns()));
    }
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

  private void agree(String what, Object asked, Object actual) {
    if (!asked.toString().equalsIgnoreCase(actual.toString())) {
      throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
          displayName(), "the statement has " + what + " " + asked + ", the table " + actual);
    }
  }
}
