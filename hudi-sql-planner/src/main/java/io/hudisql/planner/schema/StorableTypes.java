package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Scala;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.error.ErrorClass;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Which of Spark's columns Hudi can store, and as what. */
public final class StorableTypes {
  /** How Hudi stores a VARIANT, and how it shows one to Hive. */
  public static final StructType VARIANT_PARTS =
      new StructType().add("metadata", DataTypes.BinaryType).add("value", DataTypes.BinaryType);

  private static final int DEEPEST_NESTING = 50;
  private static final Pattern TEXT = Pattern.compile("(string|char|varchar).*");

  private StorableTypes() {}

  /** The Avro schema for declared columns. All of it is nullable: we enforce NOT NULL ourselves. */
  public static String avro(StructType columns, String tableName) {
    for (StructField column : columns.fields()) {
      if (TableSchema.isMetaColumn(column.name())) {
        throw ErrorClass.HUDI_COLUMN_NOT_STORABLE.with(
            column.name(), "that is the name of one of Hudi's meta columns");
      }
    }
    check(columns, "", 0);
    return AvroSchemas.LINE.json((StructType) stored(columns), tableName);
  }

  /**
   * Hudi's streaming source puts partition columns last, but names columns in the schema's order.
   */
  public static StructType partitionsLast(StructType columns, List<String> partitions) {
    return new StructType(
        Arrays.stream(columns.fields())
            .sorted(
                Comparator.comparingInt(column -> partitions.indexOf(AvroNames.of(column.name()))))
            .toArray(StructField[]::new));
  }

  /**
   * The type as it comes back from Avro, which has no small integers, only some names, and only
   * text for a map's keys.
   */
  public static DataType stored(DataType type) {
    if (type instanceof StructType) {
      return new StructType(
          Arrays.stream(((StructType) type).fields())
              .map(
                  field ->
                      new StructField(
                          AvroNames.of(field.name()),
                          stored(field.dataType()),
                          true,
                          commentOnly(field)))
              .toArray(StructField[]::new));
    }
    if (type instanceof ArrayType) {
      return DataTypes.createArrayType(stored(((ArrayType) type).elementType()));
    }
    if (type instanceof MapType) {
      return isListed(type)
          ? stored(asList((MapType) type))
          : DataTypes.createMapType(DataTypes.StringType, stored(((MapType) type).valueType()));
    }
    return type instanceof ByteType || type instanceof ShortType ? DataTypes.IntegerType : type;
  }

  /** Whether it is a map that is stored {@link #asList as a list}. */
  public static boolean isListed(DataType type) {
    return type instanceof MapType
        && !TEXT.matcher(((MapType) type).keyType().typeName()).matches();
  }

  public static ArrayType asList(MapType map) {
    return DataTypes.createArrayType(
        new StructType().add("key", map.keyType()).add("value", map.valueType()));
  }

  /** The same columns under {@link AvroNames}, nested fields too. */
  public static StructType withStoredNames(StructType columns) {
    StructField[] fields = columns.fields().clone();
    for (int i = 0; i < fields.length; i++) {
      StructField field = fields[i];
      if (!AvroNames.isValid(field.name()) || !(field.dataType() instanceof AtomicType)) {
        fields[i] =
            new StructField(
                AvroNames.of(field.name()),
                withStoredNames(field.dataType()),
                field.nullable(),
                field.metadata());
      }
    }
    return Arrays.equals(fields, columns.fields()) ? columns : new StructType(fields);
  }

  private static DataType withStoredNames(DataType type) {
    if (type instanceof ArrayType) {
      ArrayType array = (ArrayType) type;
      return DataTypes.createArrayType(withStoredNames(array.elementType()), array.containsNull());
    }
    if (type instanceof MapType) {
      MapType map = (MapType) type;
      return DataTypes.createMapType(
          withStoredNames(map.keyType()),
          withStoredNames(map.valueType()),
          map.valueContainsNull());
    }
    return type instanceof StructType ? withStoredNames((StructType) type) : type;
  }

  private static Metadata commentOnly(StructField field) {
    return Scala.optional(field.getComment())
        .map(comment -> new MetadataBuilder().putString("comment", comment).build())
        .orElse(Metadata.empty());
  }

  private static void check(DataType type, String path, int depth) {
    refuseIf(
        depth > DEEPEST_NESTING,
        path,
        "it is nested more than " + DEEPEST_NESTING + " levels deep");
    if (type instanceof StructType) {
      refuseIf(((StructType) type).isEmpty(), path, "a struct needs at least one field");
      Map<String, String> names = new HashMap<>();
      for (StructField field : ((StructType) type).fields()) {
        String fieldPath = path.isEmpty() ? field.name() : path + "." + field.name();
        String other = names.put(AvroNames.of(field.name()).toLowerCase(Locale.ROOT), field.name());
        refuseIf(
            other != null,
            fieldPath,
            field.name().equalsIgnoreCase(other)
                ? "the name occurs twice"
                : "files would have it under the same name as " + other + ". Rename one");
        check(field.dataType(), fieldPath, depth + 1);
      }
    } else if (type instanceof ArrayType) {
      check(((ArrayType) type).elementType(), path, depth + 1);
    } else if (type instanceof MapType) {
      check(((MapType) type).keyType(), path, depth + 1);
      check(((MapType) type).valueType(), path, depth + 1);
    } else {
      refuseIf(
          type.typeName().matches("string collate (?!UTF8_BINARY$).*"),
          path,
          "it has no collations. Declare or cast it as STRING, and write COLLATE in queries");
      refuseIf(
          !isScalar(type) && !isVariant(type),
          path,
          "it has no type for " + type.sql() + ". Cast the value to another type");
    }
  }

  public static boolean isScalar(DataType type) {
    return type instanceof NumericType
        || type instanceof BooleanType
        || type instanceof StringType
        || type instanceof BinaryType
        || type instanceof DateType
        || isTimestamp(type);
  }

  public static boolean isVariant(DataType type) {
    return type.typeName().equals("variant");
  }

  /** With a time zone or without. */
  static boolean isTimestamp(DataType type) {
    return type.typeName().matches("timestamp(_ntz)?");
  }

  /** Whether Hudi's readers can compare two values of the type. */
  public static boolean isComparable(DataType type) {
    return isScalar(type) && !(type instanceof BinaryType);
  }

  private static void refuseIf(boolean refused, String path, String reason) {
    if (refused) {
      throw ErrorClass.HUDI_COLUMN_NOT_STORABLE.with(path, reason);
    }
  }
}
