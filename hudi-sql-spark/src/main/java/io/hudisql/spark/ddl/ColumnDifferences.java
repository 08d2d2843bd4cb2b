package io.hudisql.spark.ddl;

import io.hudisql.core.schema.Lineage;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.schema.DeclaredColumns;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;

/**
 * What a new list of columns changes, by dotted path in its Avro schema. It refuses what would lose
 * a value.
 */
final class ColumnDifferences {
  private final String table;
  private final Lineage lineage;
  private final List<String> added = new ArrayList<>();
  private final List<String> gone = new ArrayList<>();
  private final List<String> retyped = new ArrayList<>();
  private final List<String> required = new ArrayList<>();

  ColumnDifferences(String table, StructType before, StructType after, Lineage lineage) {
    this.table = table;
    this.lineage = lineage;
    compareFields(DeclaredColumns.asWritten(before), DeclaredColumns.asWritten(after), "", "");
  }

  List<String> added() {
    return added;
  }

  /** The former paths of the fields that are dropped or renamed. */
  List<String> gone() {
    return gone;
  }

  /** The fields that files will hold as another type. */
  List<String> retyped() {
    return retyped;
  }

  /** The fields that become NOT NULL, new ones included. */
  List<String> required() {
    return required;
  }

  /**
   * @param prefix the struct's path and a dot; none for the row
   * @param shown the same as the user writes it
   */
  private void compareFields(StructType before, StructType after, String prefix, String shown) {
    Arrays.stream(before.fieldNames())
        .filter(name -> FieldPath.indexOf(after, name) < 0)
        .forEach(name -> gone.add(prefix + AvroNames.of(name)));
    for (StructField field : after.fields()) {
      String path = prefix + AvroNames.of(field.name());
      int was =
          lineage
              .earlierName(path, AvroNames.of(field.name()))
              .map(name -> FieldPath.indexOf(before, name))
              .orElse(-1);
      if (was < 0) {
        added.add(path);
      } else {
        compare(before.fields()[was].dataType(), field.dataType(), path, shown + field.name());
      }
      if (!field.nullable() && (was < 0 || before.fields()[was].nullable())) {
        required.add(path);
      }
      if (!prefix.isEmpty() && field.getCurrentDefaultValue().isDefined()) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "give " + shown + field.name() + " a DEFAULT",
            table,
            "only a whole column can have one");
      }
    }
  }

  private void compare(DataType before, DataType after, String path, String shown) {
    if (before instanceof StructType && after instanceof StructType) {
      compareFields((StructType) before, (StructType) after, path + ".", shown + ".");
    } else if (before instanceof ArrayType && after instanceof ArrayType) {
      compare(
          ((ArrayType) before).elementType(),
          ((ArrayType) after).elementType(),
          path + ".element",
          shown + ".element");
    } else if (before instanceof MapType && after instanceof MapType) {
      compareEntries((MapType) before, (MapType) after, path, shown);
    } else if (!before.equals(after)) {
      if (!widens(before, after)) {
        throw needsCast(before, after, shown);
      }
      if (!inFiles(before).equals(inFiles(after))) {
        retyped.add(path);
      }
    }
  }

  private void compareEntries(MapType before, MapType after, String path, String shown) {
    boolean listed = StorableTypes.isListed(before);
    if (!listed) {
      compare(before.keyType(), after.keyType(), path + ".key", shown + ".key");
    } else if (!before.keyType().sameType(after.keyType())) {
      throw needsCast(before.keyType(), after.keyType(), shown + ".key");
    }
    compare(
        before.valueType(),
        after.valueType(),
        path + (listed ? ".element.value" : ".value"),
        shown + ".value");
  }

  private HudiSqlException needsCast(DataType before, DataType after, String shown) {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "change column " + shown + " from " + before.sql() + " to " + after.sql(),
        table,
        "stored values could change or be unreadable, so they need a CAST. "
            + CreateStatement.REBUILD_HINT);
  }

  /** The path of a field that a statement names by these parts. */
  static String pathOf(StructType columns, List<String> parts) {
    List<String> path = new ArrayList<>();
    DataType parent = columns;
    for (String part : parts) {
      if (StorableTypes.isListed(parent)) {
        path.add("element");
        parent = StorableTypes.asList((MapType) parent).elementType();
      }
      path.add(part);
      if (parent instanceof StructType) {
        int index = FieldPath.indexOf((StructType) parent, part);
        parent = index < 0 ? DataTypes.NullType : ((StructType) parent).fields()[index].dataType();
      } else {
        parent =
            parent instanceof MapType
                ? ((MapType) parent).valueType()
                : ((ArrayType) parent).elementType();
      }
    }
    return AvroNames.of(path);
  }

  private static DataType inFiles(DataType type) {
    return StorableTypes.stored(CharVarcharUtils.replaceCharVarcharWithString(type));
  }

  /** The changes that keep every value and that Hudi's readers can follow. */
  private static boolean widens(DataType from, DataType to) {
    // In Spark 4, CHAR, VARCHAR and collated text are StringTypes too.
    if (to.equals(DataTypes.StringType)) {
      return from instanceof NumericType
          || from instanceof DateType
          || inFiles(from) instanceof StringType;
    }
    if (to instanceof VarcharType) {
      int length = ((VarcharType) to).length();
      return (from instanceof VarcharType && ((VarcharType) from).length() <= length)
          || (from instanceof CharType && ((CharType) from).length() <= length);
    }
    if (to instanceof DoubleType) {
      return from instanceof FloatType || inFiles(from) instanceof IntegerType;
    }
    return from instanceof NumericType
        && (to instanceof DecimalType
            || (to instanceof IntegralType && from instanceof IntegralType))
        && Cast.canUpCast(from, to);
  }
}
