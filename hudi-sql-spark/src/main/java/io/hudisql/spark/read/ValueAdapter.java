package io.hudisql.spark.read;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.Sources;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Converts values that were written under an older schema to the table's types, matching fields by
 * name.
 */
public final class ValueAdapter {
  private ValueAdapter() {}

  /** One value's conversion. */
  public interface Conversion {
    Object apply(Object value);
  }

  /** The wanted type, but with the file's type in each place where the reader cannot convert. */
  static DataType readable(DataType wanted, DataType stored) {
    if (wanted instanceof StructType && stored instanceof StructType) {
      StructType fields = new StructType();
      for (StructField field : ((StructType) wanted).fields()) {
        int index = FieldPath.indexOf((StructType) stored, field.name());
        fields =
            fields.add(
                field.name(),
                index < 0
                    ? field.dataType().asNullable()
                    : nested(field.dataType(), ((StructType) stored).fields()[index].dataType()));
      }
      return fields;
    }
    if (wanted instanceof ArrayType && stored instanceof ArrayType) {
      return DataTypes.createArrayType(
          nested(((ArrayType) wanted).elementType(), ((ArrayType) stored).elementType()));
    }
    if (wanted instanceof MapType && stored instanceof MapType) {
      return DataTypes.createMapType(
          DataTypes.StringType,
          nested(((MapType) wanted).valueType(), ((MapType) stored).valueType()));
    }
    boolean timestamps =
        wanted instanceof DatetimeType
            && stored instanceof DatetimeType
            && wanted.defaultSize() == stored.defaultSize();
    // A file holds a VARIANT as a struct.
    return timestamps
            || StorableTypes.isVariant(wanted)
            || StorableTypes.stored(wanted).sameType(StorableTypes.stored(stored))
        ? wanted
        : stored;
  }

  /** Only a field that the file has can tell whether the struct around it is NULL. */
  private static DataType nested(DataType wanted, DataType stored) {
    DataType readable = readable(wanted, stored);
    boolean allMissing =
        readable instanceof StructType
            && stored instanceof StructType
            && Arrays.stream(((StructType) readable).fieldNames())
                .allMatch(name -> FieldPath.indexOf((StructType) stored, name) < 0);
    return allMissing
        ? ((StructType) readable).add(((StructType) stored).fields()[0]).asNullable()
        : readable;
  }

  public static Conversion between(DataType from, DataType to) {
    if (from.sameType(to)) {
      return value -> value;
    }
    if (to instanceof StructType) {
      return struct((StructType) from, (StructType) to);
    }
    if (to instanceof ArrayType) {
      DataType element = ((ArrayType) from).elementType();
      Conversion each = between(element, ((ArrayType) to).elementType());
      return value ->
          new GenericArrayData(
              Arrays.stream(((ArrayData) value).toObjectArray(element))
                  .map(item -> item == null ? null : each.apply(item))
                  .toArray());
    }
    if (to instanceof MapType) {
      Conversion values =
          between(
              DataTypes.createArrayType(((MapType) from).valueType()),
              DataTypes.createArrayType(((MapType) to).valueType()));
      return value ->
          new ArrayBasedMapData(
              ((MapData) value).keyArray(),
              (ArrayData) values.apply(((MapData) value).valueArray()));
    }
    Expression stored = Exprs.bound(0, from, false);
    // As in Hudi's readers, a float widens by its digits: 1.1 stays 1.1.
    Expression cast =
        Exprs.cast(
            from instanceof FloatType
                ? Exprs.cast(stored, DataTypes.StringType, "UTC", true)
                : stored,
            to,
            "UTC",
            true);
    return value -> cast.eval(new GenericInternalRow(new Object[] {value}));
  }

  private static Conversion struct(StructType from, StructType to) {
    int[] sources =
        Arrays.stream(to.fieldNames()).mapToInt(name -> FieldPath.indexOf(from, name)).toArray();
    Conversion[] fields = new Conversion[sources.length];
    for (int i = 0; i < fields.length; i++) {
      fields[i] =
          sources[i] < 0
              ? value -> value
              : between(from.fields()[sources[i]].dataType(), to.fields()[i].dataType());
    }
    return value -> {
      InternalRow row = (InternalRow) value;
      Object[] values = new Object[fields.length];
      for (int i = 0; i < values.length; i++) {
        if (sources[i] >= 0 && !row.isNullAt(sources[i])) {
          values[i] = fields[i].apply(row.get(sources[i], from.fields()[sources[i]].dataType()));
        }
      }
      return new GenericInternalRow(values);
    };
  }

  /** Puts rows of type {@code from} into new vectors of type {@code to}. */
  static ColumnarBatch toBatch(Iterator<InternalRow> rows, StructType from, StructType to) {
    Conversion conversion = between(from, to);
    RowToColumnConverter converter = Sources.rowsToColumns(to.asNullable());
    OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(64, to.asNullable());
    int count = 0;
    for (; rows.hasNext(); count++) {
      converter.convert((InternalRow) conversion.apply(rows.next()), vectors);
    }
    return new ColumnarBatch(vectors, count);
  }
}
