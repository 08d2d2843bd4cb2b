package io.hudisql.spark.iceberg;

import io.hudisql.core.iceberg.FieldIds;
import io.hudisql.core.iceberg.IcebergLayout;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Puts a table's columns and partitioning in Iceberg's terms, or says what has none. */
final class IcebergColumns {
  /** Iceberg's readers for Spark take these for their own metadata columns. */
  private static final String RESERVED =
      "_(file|pos|deleted|spec_id|partition|row_id|last_updated_sequence_number)";

  private final TableDefinition table;
  private final TableSchema columns;
  private final FieldIds ids;

  IcebergColumns(TableDefinition table) {
    this.table = table;
    columns = new TableSchema(table, Collections.emptyList());
    ids = FieldIds.of(table);
  }

  IcebergLayout layout() {
    for (String name : columns.shownColumns().fieldNames()) {
      if (name.matches(RESERVED)) {
        throw refusal("the column name " + name, "they reserve it. Rename the column");
      }
    }
    List<Types.NestedField> fields = fieldsOf(columns.shownColumns(), "", "");
    Schema schema;
    try {
      schema = new Schema(fields);
    } catch (ValidationException ambiguous) {
      throw refusal(
          "a name with a dot that a nested field has too (" + ambiguous.getMessage() + ")",
          "they cannot tell the two apart. Rename one");
    }
    Partitioning partitioning = new Partitioning(columns);
    Map<String, Integer> inPath = new HashMap<>();
    partitioning.columnsInPath().forEach(field -> inPath.put(field.name(), idOf(field)));
    return new IcebergLayout(table, specOf(schema, partitioning), new Paths(partitioning, inPath));
  }

  private int idOf(FieldPath field) {
    return idOf(field.storedName());
  }

  private int idOf(String path) {
    return ids.of(path)
        .orElseThrow(
            () -> refusal("the type of " + path, "format 2 has no such type. Cast the value"));
  }

  private HudiSqlException refusal(String feature, String reason) {
    return ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
        table.name(),
        feature,
        "show to Iceberg's readers: " + reason + ", or do without " + Setting.ICEBERG.key());
  }

  /**
   * All are optional, as in the files.
   *
   * @param prefix the struct's path in files, and a dot
   * @param shown the same as the user writes it
   */
  private List<Types.NestedField> fieldsOf(StructType struct, String prefix, String shown) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (StructField field : struct.fields()) {
      String path = prefix + AvroNames.of(field.name());
      fields.add(
          Types.NestedField.optional(
              idOf(path),
              field.name(),
              typeOf(field.dataType(), path, shown + field.name()),
              Scala.optional(field.getComment()).orElse(null)));
    }
    return fields;
  }

  private Type typeOf(DataType type, String path, String shown) {
    if (type instanceof StructType) {
      return Types.StructType.of(fieldsOf((StructType) type, path + ".", shown + "."));
    }
    if (type instanceof ArrayType) {
      String element = path + ".element";
      return Types.ListType.ofOptional(
          idOf(element), typeOf(((ArrayType) type).elementType(), element, shown));
    }
    if (type instanceof MapType) {
      String entry = path + (StorableTypes.isListed(type) ? ".element." : ".");
      return Types.MapType.ofOptional(
          idOf(entry + "key"),
          idOf(entry + "value"),
          typeOf(((MapType) type).keyType(), entry + "key", shown),
          typeOf(((MapType) type).valueType(), entry + "value", shown));
    }
    if (type instanceof DecimalType) {
      return Types.DecimalType.of(((DecimalType) type).precision(), ((DecimalType) type).scale());
    }
    switch (type.typeName().replaceFirst("\\(.*", "")) {
      case "byte":
      case "short":
      case "integer":
        return Types.IntegerType.get();
      case "char":
      case "varchar":
        return Types.StringType.get();
      case "timestamp":
        return Types.TimestampType.withZone();
      case "timestamp_ntz":
        return Types.TimestampType.withoutZone();
      case "boolean":
      case "long":
      case "float":
      case "double":
      case "date":
      case "string":
      case "binary":
        return Types.fromPrimitiveString(type.typeName());
      default:
        throw refusal(
            "the " + type.sql() + " column " + shown, "format 2 has no such type. Cast the value");
    }
  }

  /** Whatever is left out, readers still prune by the bounds of each file. */
  private PartitionSpec specOf(Schema schema, Partitioning partitioning) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (FieldPath field : partitioning.columnsInPath()) {
      // Readers do not agree on whether a NaN or a zero equals another.
      if (!field.isNested() && !field.type().typeName().matches("float|double")) {
        spec.identity(schema.findColumnName(idOf(field)));
      }
    }
    Set<Integer> timed = new HashSet<>();
    for (PartitionTransform hidden : partitioning.hidden()) {
      int id = idOf(hidden.source());
      String source = schema.findColumnName(id);
      // Iceberg's buckets have another hash, and it takes one time transform for a column.
      if (hidden.source().isNested() || hidden.kind() == PartitionTransform.Kind.BUCKET) {
        continue;
      }
      if (hidden.kind() == PartitionTransform.Kind.TRUNCATE) {
        if (!(hidden.source().type() instanceof DecimalType)) {
          spec.truncate(source, hidden.amount(), hidden.name());
        }
      } else if (timed.add(id)) {
        addTime(spec, hidden, source);
      }
    }
    return spec.build();
  }

  private static void addTime(
      PartitionSpec.Builder spec, PartitionTransform hidden, String source) {
    switch (hidden.kind()) {
      case YEARS:
        spec.year(source, hidden.name());
        break;
      case MONTHS:
        spec.month(source, hidden.name());
        break;
      case DAYS:
        spec.day(source, hidden.name());
        break;
      default:
        spec.hour(source, hidden.name());
    }
  }

  private static final class Paths implements IcebergLayout.PathValues {
    private static final long serialVersionUID = 1L;
    private final Partitioning partitioning;
    private final Map<String, Integer> ids;

    Paths(Partitioning partitioning, Map<String, Integer> ids) {
      this.partitioning = partitioning;
      this.ids = ids;
    }

    @Override
    public Map<Integer, @Nullable Object> of(String partition) {
      Map<Integer, @Nullable Object> values = new HashMap<>();
      partitioning
          .valuesOf(partition)
          .ifPresent(all -> all.forEach((name, value) -> values.put(ids.get(name), plain(value))));
      return values;
    }

    private static @Nullable Object plain(@Nullable Object value) {
      if (value instanceof Byte || value instanceof Short) {
        return ((Number) value).intValue();
      }
      if (value instanceof Decimal) {
        return ((Decimal) value).toJavaBigDecimal();
      }
      return value instanceof UTF8String ? value.toString() : value;
    }
  }
}
