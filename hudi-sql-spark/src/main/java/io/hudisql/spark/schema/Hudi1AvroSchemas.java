package io.hudisql.spark.schema;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.AvroSchemas;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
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

/** By Hudi 1.x. */
public final class Hudi1AvroSchemas implements AvroSchemas {

  @Override
  public String json(StructType columns, String tableName) {
    Tuple2<String, String> name = HoodieSchemaConversionUtils.getRecordNameAndNamespace(tableName);
    return HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(
            columns, name._1(), name._2())
        .toString();
  }

  @Override
  public StructType columns(Definition table) {
    if (!SparkAdapter.LINE.hasVariants()
        && TableFeatures.hasVariants(TableDefinition.from(table))) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table.name(), "a VARIANT column", "open on Spark 3.5. Use Spark 4");
    }
    return HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(
        TableDefinition.from(table).schema());
  }

  @Override
  public Stream<String> names(Definition table) {
    return TableDefinition.from(table).schema().getFields().stream().map(HoodieSchemaField::name);
  }

  @Override
  public boolean isInMillis(Definition table, FieldPath field) {
    return HoodieSchemaUtils.getNestedField(
            TableDefinition.from(table).schema(), field.storedName())
        .get()
        .getRight()
        .schema()
        .toString()
        .contains("timestamp-millis");
  }

  @Override
  public Function1<InternalRow, GenericRecord> lenientConverter(TableSchema schema) {
    List<HoodieSchemaField> fields =
        TableDefinition.from(schema.definition()).schema().getFields().stream()
            .map(
                field ->
                    HoodieSchemaField.of(field.name(), HoodieSchema.createNullable(field.schema())))
            .collect(Collectors.toList());
    return converter(schema.columns(), HoodieSchema.createRecord("keyed_row", null, null, fields));
  }

  /** Turns rows with these columns into records of the schema. */
  public static Function1<InternalRow, GenericRecord> converter(
      StructType columns, HoodieSchema avro) {
    StructType stored = (StructType) StorableTypes.stored(columns);
    Conversions.Conversion toStored = Conversions.between(columns, stored);
    return AvroConversionUtils.createInternalRowToAvroConverter(stored, avro, false)
        .compose(Scala.function(row -> (InternalRow) toStored.apply(row)));
  }
}
