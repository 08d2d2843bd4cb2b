package io.hudisql.spark2.read;

import io.hudisql.planner.schema.TableSchema;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.common.model.HoodiePayloadProps;
import org.apache.hudi.common.util.Option;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Converts between rows and Avro records of one schema, which is what Hudi's payloads hold. */
public final class AvroRows {
  private final Schema schema;
  private final StructType columns;
  private final Function1<InternalRow, GenericRecord> toAvro;
  private final Function1<GenericRecord, scala.Option<InternalRow>> fromAvro;

  public AvroRows(Schema schema) {
    this.schema = schema;
    columns = AvroConversionUtils.convertAvroSchemaToStructType(schema);
    toAvro = AvroConversionUtils.createInternalRowToAvroConverter(columns, schema, false);
    fromAvro = AvroConversionUtils.createAvroToInternalRowConverter(schema, columns);
  }

  Schema schema() {
    return schema;
  }

  public StructType columns() {
    return columns;
  }

  public GenericRecord record(InternalRow row) {
    return toAvro.apply(row);
  }

  /** Null for no record. The next call overwrites the row. */
  @Nullable InternalRow row(Option<IndexedRecord> record) {
    return record.isPresent() ? fromAvro.apply((GenericRecord) record.get()).get() : null;
  }

  /** What payloads are told about the table. */
  static Properties payloadProperties(TableSchema table) {
    Properties properties = new Properties();
    table
        .orderingFields()
        .forEach(
            field ->
                properties.setProperty(
                    HoodiePayloadProps.PAYLOAD_ORDERING_FIELD_PROP_KEY, field.name()));
    return properties;
  }
}
