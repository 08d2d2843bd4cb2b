package io.hudisql.spark.difference;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.schema.Conversions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** Rows as JSON. As in Hudi, a date is its days since 1970 and a timestamp its microseconds. */
final class RowImages {
  private static final JsonFactory JSON = new JsonFactory();

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final JsonGenerator json;
  private final Struct columns;

  RowImages(StructType columns) throws IOException {
    json = JSON.createGenerator(bytes).setRootValueSeparator(null);
    this.columns = new Struct(columns);
  }

  UTF8String of(InternalRow row) {
    bytes.reset();
    try {
      columns.write(row);
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return UTF8String.fromBytes(bytes.toByteArray());
  }

  /** Writes values of one type that are not NULL. */
  private interface Writer {
    void write(SpecializedGetters row, int index) throws IOException;
  }

  private final class Struct {
    private final SerializedString[] names;
    private final Writer[] fields;

    Struct(StructType type) {
      names =
          Arrays.stream(type.fieldNames())
              .map(SerializedString::new)
              .toArray(SerializedString[]::new);
      fields =
          Arrays.stream(type.fields())
              .map(field -> writerOf(field.dataType()))
              .toArray(Writer[]::new);
    }

    void write(InternalRow row) throws IOException {
      json.writeStartObject();
      for (int i = 0; i < fields.length; i++) {
        json.writeFieldName(names[i]);
        value(row, i, fields[i]);
      }
      json.writeEndObject();
    }
  }

  private void value(SpecializedGetters row, int index, Writer writer) throws IOException {
    if (row.isNullAt(index)) {
      json.writeNull();
    } else {
      writer.write(row, index);
    }
  }

  private Writer writerOf(DataType type) {
    if (type instanceof StringType) {
      return (row, index) -> text(row.getUTF8String(index));
    }
    if (type instanceof IntegerType || type instanceof DateType) {
      return (row, index) -> json.writeNumber(row.getInt(index));
    }
    if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType) {
      return (row, index) -> json.writeNumber(row.getLong(index));
    }
    if (type instanceof StructType) {
      Struct struct = new Struct((StructType) type);
      return (row, index) -> struct.write(row.getStruct(index, struct.fields.length));
    }
    if (type instanceof ArrayType) {
      Writer element = writerOf(((ArrayType) type).elementType());
      return (row, index) -> array(row.getArray(index), element);
    }
    if (StorableTypes.isListed(type)) {
      ArrayType list = StorableTypes.asList((MapType) type);
      Conversions.Conversion asList = Conversions.between(type, list);
      Writer entry = writerOf(list.elementType());
      return (row, index) -> array((ArrayData) asList.apply(row.getMap(index)), entry);
    }
    if (type instanceof MapType) {
      Writer value = writerOf(((MapType) type).valueType());
      return (row, index) -> map(row.getMap(index), value);
    }
    return (row, index) -> scalar(row.get(index, type));
  }

  /** Bytes that are not ASCII may not be UTF-8 either, and only decoding them mends that. */
  private void text(UTF8String text) throws IOException {
    byte[] utf8 = text.getBytes();
    int highBits = 0;
    for (byte part : utf8) {
      highBits |= part;
    }
    if (highBits >= 0) {
      json.writeUTF8String(utf8, 0, utf8.length);
    } else {
      json.writeString(text.toString());
    }
  }

  private void array(ArrayData elements, Writer element) throws IOException {
    json.writeStartArray();
    for (int i = 0; i < elements.numElements(); i++) {
      value(elements, i, element);
    }
    json.writeEndArray();
  }

  private void map(MapData entries, Writer value) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < entries.numElements(); i++) {
      json.writeFieldName(entries.keyArray().getUTF8String(i).toString());
      value(entries.valueArray(), i, value);
    }
    json.writeEndObject();
  }

  private void scalar(Object value) throws IOException {
    if (value instanceof Decimal) {
      json.writeNumber(((Decimal) value).toJavaBigDecimal().toPlainString());
    } else if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }
}
