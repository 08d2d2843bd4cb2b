package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.ingest.Rejects;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Gives the values of typed files the wanted types, by the same rules as text. */
final class TypedValues {
  private TypedValues() {}

  private interface Conversion {
    @Nullable Object apply(Object value);
  }

  /**
   * @param file the URI of the row's file, for messages, or else the empty string
   */
  static Expression fitted(Expression file, Attribute given, int column, Reading reading) {
    StructField wanted = reading.declared().fields()[column];
    DataType from = given.dataType();
    DataType to = reading.schema().fields()[column].dataType();
    if (wanted.dataType().equals(to) && (from.sameType(to) || isWidening(from, to))) {
      return Exprs.cast(given, to, reading.values().zone(), true);
    }
    return new Computed(Scala.seq(Arrays.asList(file, given)), to, new Fit(from, wanted, reading));
  }

  static Expression fromFolder(int column, Reading reading) {
    return new Computed(
        Scala.seqOf(Exprs.fileName()),
        reading.schema().fields()[column].dataType(),
        new FromFolder(column, reading));
  }

  private static boolean isWidening(DataType from, DataType to) {
    return from instanceof NumericType && to instanceof NumericType && Cast.canUpCast(from, to);
  }

  private static Conversion conversion(DataType from, DataType to, Reading reading) {
    if (from instanceof StructType && to instanceof StructType) {
      return struct((StructType) from, (StructType) to, reading);
    }
    if (from instanceof ArrayType && to instanceof ArrayType) {
      return array(((ArrayType) from).elementType(), ((ArrayType) to).elementType(), reading);
    }
    if (from instanceof MapType && to instanceof MapType) {
      Conversion keys = array(((MapType) from).keyType(), ((MapType) to).keyType(), reading);
      Conversion values = array(((MapType) from).valueType(), ((MapType) to).valueType(), reading);
      return map ->
          new ArrayBasedMapData(
              (ArrayData) keys.apply(((MapData) map).keyArray()),
              (ArrayData) values.apply(((MapData) map).valueArray()));
    }
    if (from.sameType(to)) {
      return InternalRow::copyValue;
    }
    if (from instanceof StringType && to instanceof BinaryType) {
      return text -> ((UTF8String) text).getBytes();
    }

    Expression asText =
        Exprs.cast(
            Exprs.bound(0, from, false), DataTypes.StringType, reading.values().zone(), true);
    Function<String, @Nullable Object> parser =
        (from instanceof StringType ? reading.values() : reading.values().plain()).parser(to);
    return value -> {
      String text = asText.eval(new GenericInternalRow(new Object[] {value})).toString();
      if (!(from instanceof AtomicType)
          || (from instanceof BinaryType
              && !Arrays.equals(text.getBytes(StandardCharsets.UTF_8), (byte[]) value))) {
        throw TextValues.notA(to, text);
      }
      return parser.apply(text);
    };
  }

  private static Conversion struct(StructType from, StructType to, Reading reading) {
    int[] indexes = reading.namesOf(to).requireAll(Arrays.asList(from.fieldNames()));
    Map<Integer, Conversion> fields = new HashMap<>();
    for (int i = 0; i < indexes.length; i++) {
      if (indexes[i] != FieldNames.NONE) {
        fields.put(
            i,
            conversion(from.fields()[i].dataType(), to.fields()[indexes[i]].dataType(), reading));
      }
    }
    return value -> {
      InternalRow row = (InternalRow) value;
      @Nullable Object[] values = new Object[to.length()];
      fields.forEach(
          (i, field) ->
              values[indexes[i]] =
                  row.isNullAt(i) ? null : field.apply(row.get(i, from.fields()[i].dataType())));
      return new GenericInternalRow(values);
    };
  }

  private static Conversion array(DataType from, DataType to, Reading reading) {
    Conversion element = conversion(from, to, reading);
    return value -> {
      ArrayData array = (ArrayData) value;
      return new GenericArrayData(
          IntStream.range(0, array.numElements())
              .mapToObj(i -> array.isNullAt(i) ? null : element.apply(array.get(i, from)))
              .toArray());
    };
  }

  /** Takes the file's name and the value. */
  private static final class Fit implements Computed.Body {
    private static final long serialVersionUID = 1L;

    private final DataType from;
    private final StructField wanted;
    private final Reading reading;
    private transient @Nullable Conversion conversion;

    Fit(DataType from, StructField wanted, Reading reading) {
      this.from = from;
      this.wanted = wanted;
      this.reading = reading;
    }

    @Override
    public @Nullable Object apply(InternalRow arguments) {
      try {
        if (conversion == null) {
          conversion = conversion(from, wanted.dataType(), reading);
        }
        return arguments.isNullAt(1) ? null : conversion.apply(arguments.get(1, from));
      } catch (Misfit misfit) {
        String file = arguments.getString(0);
        throw Rejects.advised(
            misfit
                .inColumn(wanted.name())
                .at(file.isEmpty() ? FileQuery.RESULT : FileMetadata.nameOf(file)));
      }
    }
  }

  /** Takes the file's name. */
  private static final class FromFolder implements Computed.Body {
    private static final long serialVersionUID = 1L;

    private final int column;
    private final Reading reading;
    private UTF8String file = UTF8String.EMPTY_UTF8;
    private @Nullable Object value;

    FromFolder(int column, Reading reading) {
      this.column = column;
      this.reading = reading;
    }

    @Override
    public @Nullable Object apply(InternalRow arguments) {
      if (!file.equals(arguments.getUTF8String(0))) {
        try {
          value = reading.startingRow(new Path(URI.create(arguments.getString(0))))[column];
          file = arguments.getUTF8String(0).copy();
        } catch (Misfit misfit) {
          throw Rejects.advised(misfit.at(FileMetadata.nameOf(arguments.getString(0))));
        }
      }
      return value;
    }
  }
}
