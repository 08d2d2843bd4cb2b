package io.hudisql.spark.catalog;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.catalog.InputFormats;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** SHOW CREATE EXTERNAL TABLE: the DDL that tells Athena or Redshift Spectrum of a table. */
public final class ExternalTableText {
  public static final String NAME = "SHOW CREATE EXTERNAL TABLE";
  public static final StructType RESULT = StructType.fromDDL("statement STRING");

  /** The most that Glue takes in one call. */
  private static final int PARTITIONS_PER_STATEMENT = 100;

  private final OutsideReader reader;
  private final HudiTable table;
  private final TableDefinition definition;
  private final List<String> partitionColumns;
  private final Map<String, Map<String, String>> partitions = new TreeMap<>();
  private final String name;

  private ExternalTableText(OutsideReader reader, HudiTable table, Optional<List<String>> name) {
    this.reader = reader;
    this.table = table;
    this.definition = TableDefinition.from(table.tableSchema().definition());
    this.partitionColumns =
        table
            .entry()
            .filter(
                entry ->
                    table.tableSchema().partitionFields().stream().noneMatch(FieldPath::isNested))
            .map(entry -> Scala.list(entry.partitionColumnNames()))
            .orElseGet(() -> CatalogEntries.partitionColumns(definition));
    this.name =
        name.orElseGet(this::ownName).stream().map(this::quote).collect(Collectors.joining("."));
    if (!partitionColumns.isEmpty()) {
      TablePartitions live = new TablePartitions(table.snapshot());
      live.all().forEach(path -> partitions.put(path, live.spec(partitionColumns, path)));
    }
  }

  /**
   * What makes the rows.
   *
   * @param nameOutside what the reader is to call the table, if not what it is called here
   */
  public static Function<SparkSession, List<Row>> of(
      List<String> table, String readerName, Optional<List<String>> nameOutside) {
    OutsideReader reader =
        Arrays.stream(OutsideReader.values())
            .filter(known -> known.name().equalsIgnoreCase(readerName))
            .findAny()
            .orElseThrow(() -> invalid("FOR takes ATHENA or REDSHIFT, not " + readerName));
    if (nameOutside.filter(parts -> parts.size() != 2).isPresent()) {
      throw invalid("AS takes a schema and a table, as in AS lake.orders");
    }
    return session ->
        SparkErrors.whileRunning(
            () ->
                new ExternalTableText(
                        reader, TableLookup.of(session, table, NAME).load(), nameOutside)
                    .statements());
  }

  private static HudiSqlException invalid(String problem) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(NAME, problem);
  }

  private List<String> ownName() {
    String database = definition.config().getDatabaseName();
    return table
        .entry()
        .map(entry -> Arrays.asList(entry.database(), entry.identifier().table()))
        .orElse(
            Arrays.asList(
                database == null || database.isEmpty() ? "default" : database,
                definition.config().getTableName()));
  }

  private List<Row> statements() {
    List<Row> statements = new ArrayList<>();
    statements.add(
        RowFactory.create(
            icebergNote()
                + warnings().stream().map(ExternalTableText::comment).collect(Collectors.joining())
                + create()));
    for (List<String> paths : CollectionUtils.batches(paths(false), PARTITIONS_PER_STATEMENT)) {
      statements.add(RowFactory.create(add(paths)));
    }
    // These come last and apart, so that a refusal costs no other partition.
    for (List<String> paths : CollectionUtils.batches(paths(true), PARTITIONS_PER_STATEMENT)) {
      statements.add(
          RowFactory.create(
              comment("These hold NULL. If the DDL refuses their value, add them in Glue.")
                  + add(paths)));
    }
    return statements;
  }

  /** Neither service takes DDL for an Iceberg table that exists; they find it in Glue. */
  private String icebergNote() {
    if (definition.showsIceberg()) {
      return "-- NOTE: The table has Iceberg metadata. If Spark's catalog is Glue, query the entry"
          + " whose name ends in "
          + IcebergEntry.SUFFIX
          + ", and run none of this.\n";
    }
    return "";
  }

  private List<String> paths(boolean withNull) {
    return partitions.entrySet().stream()
        .filter(
            partition ->
                partition.getValue().containsValue(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                    == withNull)
        .map(Map.Entry::getKey)
        .collect(Collectors.toList());
  }

  private String add(List<String> paths) {
    return paths.stream()
        .map(this::partition)
        .collect(Collectors.joining("\n  ", "ALTER TABLE " + name + " ADD IF NOT EXISTS\n  ", ";"));
  }

  private static String comment(String warning) {
    return "-- WARNING: " + warning + "\n";
  }

  /** They stand in comments, so they hold no text of the user's but names that Avro allows. */
  private List<String> warnings() {
    List<String> warnings = new ArrayList<>(reader.limits(definition));
    if (!location().startsWith("s3://")) {
      warnings.add("The table is not on S3. Change each LOCATION to where its copy is.");
    }
    Set<String> changed = new TreeSet<>(definition.history().everChanged());
    if (!changed.isEmpty()) {
      warnings.add(
          "These columns were renamed, retyped or added again: "
              + String.join(", ", changed)
              + ". Older files are read wrongly until INSERT OVERWRITE has rewritten them.");
    }
    long altered =
        partitions.values().stream()
            .filter(spec -> !spec.values().stream().allMatch(reader::keeps))
            .count();
    if (altered > 0) {
      warnings.add(
          "Partitions whose values this DDL can give only with escapes, which queries may show: "
              + altered
              + ".");
    }
    return warnings;
  }

  private String create() {
    StructType all =
        HiveColumns.of(
            CatalogEntries.columns(
                table.entry().map(CatalogTable::schema).orElseGet(StructType::new),
                partitionColumns,
                table.tableSchema()));
    int data = all.length() - partitionColumns.size();
    StructType columns = new StructType(Arrays.copyOf(all.fields(), data));
    boolean mergesLogs =
        reader == OutsideReader.ATHENA
            && definition.mergeOnRead()
            && !table.entry().filter(HudiEntries::isReadOptimized).isPresent();
    CatalogStorageFormat format =
        CatalogTables.parquetStorage(
            URI.create(""), InputFormats.of(mergesLogs), Collections.emptyMap());
    return "CREATE EXTERNAL TABLE "
        + name
        + columnList(HiveColumns.inOrder(HiveColumns.fileOrder(definition), columns).fields())
        + (partitionColumns.isEmpty()
            ? ""
            : "\nPARTITIONED BY" + columnList(Arrays.copyOfRange(all.fields(), data, all.length())))
        + "\nROW FORMAT SERDE "
        + reader.text(format.serde().get())
        + "\nSTORED AS INPUTFORMAT "
        + reader.text(format.inputFormat().get())
        + "\nOUTPUTFORMAT "
        + reader.text(format.outputFormat().get())
        + "\nLOCATION "
        + reader.text(location() + "/")
        + ";";
  }

  private String columnList(StructField[] columns) {
    return Arrays.stream(columns)
        .map(column -> quote(column.name()) + " " + reader.type(column.dataType()))
        .collect(Collectors.joining(",\n  ", " (\n  ", ")"));
  }

  private String partition(String path) {
    return Objects.requireNonNull(partitions.get(path)).entrySet().stream()
            .map(value -> quote(value.getKey()) + " = " + reader.partitionValue(value.getValue()))
            .collect(Collectors.joining(", ", "PARTITION (", ")"))
        + " LOCATION "
        + reader.text(location() + "/" + path + "/");
  }

  /** Glue keeps names in lower case. */
  private String quote(String part) {
    return reader.name(part.toLowerCase(Locale.ROOT));
  }

  /** Under the scheme that AWS's services know, and without any keys before the bucket's name. */
  private String location() {
    return definition.location().replaceFirst("^s3[an]?://([^/]*@)?", "s3://");
  }
}
