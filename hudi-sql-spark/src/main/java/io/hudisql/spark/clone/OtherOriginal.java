package io.hudisql.spark.clone;

import io.hudisql.core.write.CodecInUse;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.ddl.TableBuild;
import io.hudisql.spark.schema.DeclaredColumns;
import io.hudisql.spark.syntax.LayoutClauses;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.OtherSettings;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A view, or a table of another format, as the source of a clone. */
final class OtherOriginal implements CloneSource {

  private final SparkSession session;
  private final LogicalPlan query;
  private final LogicalPlan table;
  private final StructType columns;
  private final Optional<ConnectorFiles> files;

  /**
   * @param table the node that the query gives all rows of
   */
  OtherOriginal(SparkSession session, LogicalPlan query, LogicalPlan table) {
    this.session = session;
    this.query = query;
    this.table = table;
    columns =
        table.children().isEmpty()
            ? new StructType(
                Arrays.stream(query.schema().fields())
                    .map(OtherOriginal::declared)
                    .toArray(StructField[]::new))
            : CatalogRules.LINE.ofQuery(query);
    files = Connectors.filesOf(session, table);
  }

  /** Without what only the source's own format understands. */
  private static StructField declared(StructField column) {
    StructField written = DeclaredColumns.asWritten(new StructType().add(column)).fields()[0];
    StructField bare =
        DataTypes.createStructField(column.name(), written.dataType(), column.nullable());
    StructField commented = Scala.optional(column.getComment()).map(bare::withComment).orElse(bare);
    return Scala.optional(column.getCurrentDefaultValue())
        .map(commented::withCurrentDefaultValue)
        .orElse(commented);
  }

  @Override
  public StructType columns() {
    return columns;
  }

  /** Without columns that no path can hold, and without buckets, whose hash would be another. */
  @Override
  public List<String> partitionedBy() {
    Stream<Transform> layout;
    if (table instanceof DataSourceV2Relation) {
      layout = Arrays.stream(((DataSourceV2Relation) table).table().partitioning());
    } else {
      layout =
          Connectors.fileRelation(table)
              .map(relation -> Arrays.asList(relation.partitionSchema().fieldNames()))
              .orElseGet(
                  () ->
                      entry()
                          .map(entry -> Scala.list(entry.partitionColumnNames()))
                          .orElse(Collections.emptyList()))
              .stream()
              .map(name -> Expressions.identity(FieldPath.backticked(name)));
    }
    return layout.filter(this::canFollow).map(LayoutClauses::textOf).collect(Collectors.toList());
  }

  private boolean canFollow(Transform part) {
    return part.name().equals("identity")
        ? FieldPath.find(columns, Arrays.asList(part.references()[0].fieldNames()))
            .filter(column -> Partitioning.canHold(column.type()))
            .isPresent()
        : part.name().matches("(year|month|day|hour)s|truncate")
            && FieldPath.find(columns, Arrays.asList(part.references()[0].fieldNames()))
                .filter(column -> !(column.type() instanceof BinaryType))
                .isPresent();
  }

  private Optional<CatalogTable> entry() {
    return table instanceof HiveTableRelation
        ? Optional.of(((HiveTableRelation) table).tableMeta())
        : table instanceof LogicalRelation
            ? Scala.optional(((LogicalRelation) table).catalogTable())
            : Optional.empty();
  }

  @Override
  public Optional<String> comment() {
    if (table instanceof DataSourceV2Relation) {
      return Optional.ofNullable(
          ((DataSourceV2Relation) table).table().properties().get(TableCatalog.PROP_COMMENT));
    }
    Optional<String> ofDelta = Connectors.fromDelta(table, "description").map(String.class::cast);
    return ofDelta.isPresent()
        ? ofDelta
        : entry().flatMap(entry -> Scala.optional(entry.comment()));
  }

  @SuppressWarnings("unchecked")
  private Map<String, String> deltaProperties() {
    return Connectors.fromDelta(table, "configuration")
        .map(all -> Scala.map((scala.collection.Map<String, String>) all))
        .orElseGet(HashMap::new);
  }

  /** The clone keeps its source's codec, since pages in another could not be copied as they are. */
  @Override
  public Map<String, String> properties(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>();
    deltaProperties()
        .forEach(
            (name, value) -> {
              if (name.startsWith(OtherSettings.DELTA_CONSTRAINT)) {
                properties.put(
                    Declarations.CONSTRAINT
                        + name.substring(OtherSettings.DELTA_CONSTRAINT.length()),
                    value);
              } else if (name.equals(Setting.APPEND_ONLY.key())) {
                properties.put(name, value);
              }
            });
    if (!given.containsKey(Settings.CODEC)) {
      files
          .flatMap(ConnectorFiles::codec)
          .map(CodecInUse::settingToKeep)
          .ifPresent(properties::putAll);
    }
    return properties;
  }

  /** Only Delta keeps them apart from a catalog's and a format's own. */
  @Override
  public Map<String, String> notes() {
    Map<String, String> own = deltaProperties();
    own.entrySet()
        .removeIf(
            property ->
                property.getKey().startsWith("spark.sql.")
                    || TableProperties.hudiKey(property.getKey()).isPresent()
                    || SettingCheck.PROPERTY.knows(property.getKey())
                    || !SettingCheck.PROPERTY.accepts(property.getKey(), property.getValue()));
    return own;
  }

  @Override
  public RowStatement statement(String name, Target clone) {
    return TableBuild.firstRows(session, name, clone, query);
  }

  @Override
  public Optional<List<WrittenFile>> copy(Target clone, Requests.Request<WriteContext> begin)
      throws IOException {
    return files.isPresent() && ChunkCopy.suits(clone.schema())
        ? new ChunkCopy(session, table, files.get(), clone).run(begin)
        : Optional.empty();
  }
}
