package io.hudisql.spark.catalog;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A table's columns as readers outside Spark need them. */
final class HiveColumns {
  private static final int LONGEST_COMMENT = 255;

  private HiveColumns() {}

  /** Hudi's reader hands Hive the values by position, in the order of the files' schema. */
  static List<String> fileOrder(TableDefinition table) {
    return table.schema().getFields().stream()
        .map(HoodieSchemaField::name)
        .collect(Collectors.toList());
  }

  static StructType inOrder(List<String> order, StructType columns) {
    // The meta columns are not among them, and stay first.
    return new StructType(
        Arrays.stream(columns.fields())
            .sorted(Comparator.comparingInt(field -> order.indexOf(field.name())))
            .toArray(StructField[]::new));
  }

  /** The column with the comment of its namesake among the others, if it has none of its own. */
  static StructField commentedAs(StructType others, StructField column) {
    int index = FieldPath.indexOf(others, column.name());
    return index < 0 || column.getComment().isDefined()
        ? column
        : Scala.optional(others.fields()[index].getComment())
            .map(column::withComment)
            .orElse(column);
  }

  /** With Hive's one timestamp type, which has no zone, and a struct for a VARIANT. */
  static StructType of(StructType columns) {
    return withTimestampsAs("timestamp", columns);
  }

  /** The same under names that a metastore takes. Iceberg has no small integers. */
  static StructType forIceberg(StructType columns) {
    String json = of(StorableTypes.withStoredNames(columns)).json();
    return (StructType)
        DataType.fromJson(json.replaceAll("ype\":\"(byte|short)\"", "ype\":\"integer\""));
  }

  /**
   * By default Hudi's Hive sync lists a timestamp as a number. Where it has, queries rely on that,
   * and the next sync would fail on another type.
   */
  static StructType following(StructType stored, StructType columns) {
    StructType asTimestamps = of(columns);
    StructType asNumbers = withTimestampsAs("long", columns);
    return countShared(stored, asNumbers) > countShared(stored, asTimestamps)
        ? asNumbers
        : asTimestamps;
  }

  private static long countShared(StructType stored, StructType columns) {
    Set<String> known =
        Arrays.stream(stored.fields()).map(HiveColumns::describe).collect(Collectors.toSet());
    return Arrays.stream(columns.fields())
        .map(HiveColumns::describe)
        .filter(known::contains)
        .count();
  }

  private static String describe(StructField column) {
    return (column.name() + ":" + column.dataType().catalogString()).toLowerCase(Locale.ROOT);
  }

  private static StructType withTimestampsAs(String typeName, StructType columns) {
    return new StructType(
        Arrays.stream(columns.fields())
            .map(field -> withTimestampsAs(typeName, field))
            .toArray(StructField[]::new));
  }

  private static StructField withTimestampsAs(String typeName, StructField field) {
    DataType type =
        DataType.fromJson(
            field
                .dataType()
                .json()
                .replaceAll("(ype\":|^)\"timestamp(_ntz)?\"", "$1\"" + typeName + "\"")
                .replaceAll("(ype\":|^)\"variant\"", "$1" + StorableTypes.VARIANT_PARTS.json()));
    StructField column = DataTypes.createStructField(field.name(), type, true);
    return Scala.optional(field.getComment())
        .map(comment -> column.withComment(storable(comment)))
        .orElse(column);
  }

  /** Glue takes one short line of whole characters. Spark reads the full text from a property. */
  private static String storable(String comment) {
    String line = comment.replaceAll("[\\x00-\\x1F\\uFFFE\\uFFFF]+", " ").trim();
    return line.length() <= LONGEST_COMMENT
        ? line
        : line.substring(0, LONGEST_COMMENT).replaceFirst("\\p{Cs}$", "");
  }
}
