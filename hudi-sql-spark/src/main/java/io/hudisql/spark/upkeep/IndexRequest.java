package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.NamedIndexes;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** What CREATE INDEX asks for, checked and in Hudi's terms. */
public final class IndexRequest {
  private static final String STATEMENT = "CREATE INDEX";
  private static final String FUNCTION = "expr";
  private static final String IDENTITY = "identity";
  private static final List<String> FUNCTION_OPTIONS =
      Arrays.asList(
          FUNCTION, "format", "days", "pos", "len", "pattern", "replacement", "idx", "trimString");

  private static final List<String> FUNCTIONS =
      Arrays.asList(
          IDENTITY,
          "date_format",
          "day",
          "month",
          "year",
          "hour",
          "from_unixtime",
          "unix_timestamp",
          "to_date",
          "to_timestamp",
          "date_add",
          "date_sub",
          "substring",
          "upper",
          "lower",
          "trim",
          "ltrim",
          "rtrim",
          "length",
          "regexp_replace",
          "regexp_extract",
          "split");

  private final TableDefinition table;
  private final String name;
  private final String type;
  private final boolean namesStatistics;
  private final List<String> columns = new ArrayList<>();
  private final Map<String, String> options;

  /**
   * Fails if Hudi could not build it.
   *
   * @param using the index's type, or the empty string
   */
  public IndexRequest(
      TableSchema schema,
      String name,
      String using,
      List<String> written,
      Map<String, String> options) {
    this.table = TableDefinition.from(schema.definition());
    this.name = name;
    this.options = options;
    require(name.matches("\\w+"), "an index's name may have only letters, digits and underscores");
    for (String column : written) {
      FieldPath field =
          FieldPath.find(schema.columns(), column)
              .orElseThrow(() -> invalid(column + " is not a column"));
      require(StorableTypes.isScalar(field.type()), column + " is not of a simple type");
      columns.add(field.storedName());
    }
    boolean onKey =
        schema.keys().stream()
            .map(FieldPath::storedName)
            .collect(Collectors.toSet())
            .equals(new HashSet<>(columns));
    boolean record = name.equalsIgnoreCase(IndexNames.RECORD) || onKey;
    namesStatistics = using.isEmpty() && !record && table.version() < 8;
    String onColumn = namesStatistics ? IndexNames.COLUMN_STATS : IndexNames.SECONDARY;
    type =
        using.isEmpty() ? (record ? IndexNames.RECORD : onColumn) : using.toLowerCase(Locale.ROOT);
    if (type.equals(IndexNames.RECORD)) {
      require(onKey, "a record index is on the columns of the primary key, " + table.keyFields());
      require(
          name.equalsIgnoreCase(IndexNames.RECORD),
          "an index on the primary key must be named record_index");
      allowOptions(Collections.singletonList(HoodieRecordIndex.IS_PARTITIONED_OPTION));
    } else {
      checkOnOneColumn(FieldPath.find(schema.columns(), columns.get(0)).get().type());
    }
    require(table.hasMetaFields(), "the table's meta fields are off");
  }

  private void checkOnOneColumn(DataType column) {
    require(columns.size() == 1, "an index is on the whole primary key, or on one column");
    if (namesStatistics) {
      allowOptions(Collections.emptyList());
      return;
    }
    require(
        table.version() >= 8,
        "this kind of index needs table version 8 or later, which Hudi 0.x cannot read. CALL upgrade_table gives it");
    if (type.equals(IndexNames.SECONDARY)) {
      allowOptions(Collections.emptyList());
      require(
          !(column instanceof BooleanType
              || column instanceof BinaryType
              || column instanceof DecimalType),
          "Hudi has no secondary index on a column of type " + column.sql());
      require(
          table.indexes().contains(IndexNames.RECORD),
          "a secondary index needs the record index. Run CREATE INDEX record_index on the primary key first");
      return;
    }
    require(
        type.equals(IndexNames.COLUMN_STATS) || type.equals(IndexNames.BLOOM_FILTERS),
        "USING takes record_index, secondary_index, column_stats or bloom_filters, not " + type);
    allowOptions(FUNCTION_OPTIONS);
    require(FUNCTIONS.contains(function()), "expr is one of " + String.join(", ", FUNCTIONS));
    require(
        type.equals(IndexNames.BLOOM_FILTERS) || !function().equals(IDENTITY),
        "column_stats needs OPTIONS (expr = 'function'); plain columns have statistics without it");
  }

  private void allowOptions(List<String> allowed) {
    for (String option : options.keySet()) {
      require(allowed.contains(option), "a " + type + " index has no option " + option);
    }
  }

  private String function() {
    return options.getOrDefault(FUNCTION, IDENTITY);
  }

  String name() {
    return name;
  }

  /** As SHOW INDEXES lists it. */
  String fullName() {
    if (namesStatistics) {
      return NamedIndexes.STATISTICS + name;
    }
    return type.equals(IndexNames.RECORD)
        ? type
        : (type.equals(IndexNames.SECONDARY) ? type : IndexNames.EXPRESSION) + "_" + name;
  }

  HoodieIndexDefinition definition() {
    return HoodieIndexDefinition.newBuilder()
        .withIndexName(fullName())
        .withIndexType(type)
        .withIndexFunction(type.equals(IndexNames.RECORD) ? "" : function())
        .withSourceFields(type.equals(IndexNames.RECORD) ? Collections.emptyList() : columns)
        .withIndexOptions(options)
        .withVersion(
            HoodieIndexVersion.getCurrentVersion(
                table.config().getTableVersion(),
                MetadataPartitionType.fromPartitionPath(fullName())))
        .build();
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw invalid(problem);
    }
  }

  private static HudiSqlException invalid(String problem) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(STATEMENT, problem);
  }
}
