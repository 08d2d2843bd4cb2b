package io.hudisql.spark.difference;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.types.UTF8String;

/** Rows as JSON. As in Hudi, a date is its days since 1970 and a timestamp its microseconds. */
final class RowImages {
  private static final JsonFactory JSON = new JsonFactory();

  private final StructType columns;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  RowImages(StructType columns) {
    this.columns = columns;
  }

  UTF8String of(InternalRow row) {
    bytes.reset();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      struct(row, columns, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return UTF8String.fromBytes(bytes.toByteArray());
  }

  private static void struct(InternalRow row, StructType type, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    StructField[] fields = type.fields();
    for (int i = 0; i < fields.length; i++) {
      json.writeFieldName(fields[i].name());
      value(row, i, fields[i].dataType(), json);
    }
    json.writeEndObject();
  }

  private static void value(SpecializedGetters row, int index, DataType type, JsonGenerator json)
      throws IOException {
    if (row.isNullAt(index)) {
      json.writeNull();
    } else if (type instanceof StructType) {
      struct(row.getStruct(index, ((StructType) type).size()), (StructType) type, json);
    } else if (type instanceof ArrayType) {
      ArrayData elements = row.getArray(index);
      json.writeStartArray();
      for (int i = 0; i < elements.numElements(); i++) {
        value(elements, i, ((ArrayType) type).elementType(), json);
      }
      json.writeEndArray();
    } else if (type instanceof MapType) {
      MapData entries = row.getMap(index);
      json.writeStartObject();
      for (int i = 0; i < entries.numElements(); i++) {
        json.writeFieldName(entries.keyArray().get(i, ((MapType) type).keyType()).toString());
        value(entries.valueArray(), i, ((MapType) type).valueType(), json);
      }
      json.writeEndObject();
    } else if (type instanceof TimestampNTZType) {
      // Spark's batches have no general getter for it.
      json.writeNumber(row.getLong(index));
    } else {
      scalar(row.get(index, type), json);
    }
  }

  private static void scalar(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Decimal) {
      json.writeNumber(((Decimal) value).toJavaBigDecimal().toPlainString());
    } else if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }
}
