package io.hudisql.spark.schema;

import io.hudisql.core.table.TableDefinition;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Tuple2;

/** Converts between Spark's types and Avro's, by the Hudi release in use. */
final class AvroSchemas {
  private AvroSchemas() {}

  static String json(StructType columns, String tableName) {
    Tuple2<String, String> name = HoodieSchemaConversionUtils.getRecordNameAndNamespace(tableName);
    return HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(
            columns, name._1(), name._2())
        .toString();
  }

  static StructType columns(TableDefinition table) {
    return HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(table.schema());
  }

  static Stream<String> names(TableDefinition table) {
    return table.schema().getFields().stream().map(HoodieSchemaField::name);
  }

  static boolean isInMillis(TableDefinition table, FieldPath field) {
    return HoodieSchemaUtils.getNestedField(table.schema(), field.name())
        .get()
        .getRight()
        .schema()
        .toString()
        .contains("timestamp-millis");
  }

  /** Turns rows into records in which any column may be NULL. */
  static Function1<InternalRow, GenericRecord> lenientConverter(TableSchema schema) {
    List<HoodieSchemaField> fields =
        schema.definition().schema().getFields().stream()
            .map(
                field ->
                    HoodieSchemaField.of(field.name(), HoodieSchema.createNullable(field.schema())))
            .collect(Collectors.toList());
    return AvroConversionUtils.createInternalRowToAvroConverter(
        schema.columns().asNullable(),
        HoodieSchema.createRecord("keyed_row", null, null, fields),
        false);
  }
}
