package io.hudisql.spark.read;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.Sources;
import io.hudisql.spark.schema.Conversions;
import io.hudisql.table.definition.AvroNames;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads values that were written in another type than the table has for them. */
final class ValueAdapter {
  private final StructType read;
  private final StructType wanted;
  private final int[] converted;

  /**
   * @param read what {@link #readable} makes of the wanted columns
   */
  ValueAdapter(StructType read, StructType wanted) {
    this.read = read;
    this.wanted = wanted;
    converted =
        IntStream.range(0, wanted.length())
            .filter(i -> !read.fields()[i].dataType().sameType(wanted.fields()[i].dataType()))
            .toArray();
  }

  /** The filters that name no column which is converted. */
  List<Filter> unaffected(List<Filter> filters) {
    Predicate<String> isConverted =
        name ->
            Arrays.binarySearch(converted, FieldPath.indexOf(wanted, AvroNames.parts(name).get(0)))
                >= 0;
    return filters.stream()
        .filter(filter -> Arrays.stream(filter.references()).noneMatch(isConverted))
        .collect(Collectors.toList());
  }

  /** The batch in the wanted types. Only the columns that differ are copied. */
  ColumnarBatch adapted(ColumnarBatch batch) {
    if (converted.length == 0) {
      return batch;
    }
    ColumnVector[] vectors = new ColumnVector[wanted.length()];
    Arrays.setAll(vectors, batch::column);
    for (int i : converted) {
      ColumnarBatch alone = new ColumnarBatch(new ColumnVector[] {vectors[i]}, batch.numRows());
      vectors[i] =
          toBatch(
                  alone.rowIterator(),
                  new StructType().add(read.fields()[i]),
                  new StructType().add(wanted.fields()[i]))
              .column(0);
    }
    return new ColumnarBatch(vectors, batch.numRows());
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
