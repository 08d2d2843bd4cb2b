package io.hudisql.spark.read;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.Sources;
import io.hudisql.spark.schema.Conversions;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads values that were written in another type than the table has for them. */
public final class ValueAdapter {
  private ValueAdapter() {}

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
    if (wanted instanceof MapType && stored instanceof ArrayType) {
      return readable(StorableTypes.asList((MapType) wanted), stored);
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

  /** Puts rows of type {@code from} into new vectors of type {@code to}. */
  static ColumnarBatch toBatch(Iterator<InternalRow> rows, StructType from, StructType to) {
    Conversions.Conversion conversion = Conversions.between(from, to);
    RowToColumnConverter converter = Sources.rowsToColumns(to.asNullable());
    OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(64, to.asNullable());
    int count = 0;
    for (; rows.hasNext(); count++) {
      converter.convert((InternalRow) conversion.apply(rows.next()), vectors);
    }
    return new ColumnarBatch(vectors, count);
  }
}
