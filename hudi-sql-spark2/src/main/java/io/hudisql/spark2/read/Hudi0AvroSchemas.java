package io.hudisql.spark2.read;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.AvroSchemas;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark2.compat.Rows;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.table.definition.Definition;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Tuple2;

/** By Hudi 0.11. */
public final class Hudi0AvroSchemas implements AvroSchemas {

  @Override
  public String json(StructType columns, String tableName) {
    Tuple2<String, String> name = AvroConversionUtils.getAvroRecordNameAndNamespace(tableName);
    return AvroConversionUtils.convertStructTypeToAvroSchema(columns, name._1(), name._2())
        .toString();
  }

  @Override
  public StructType columns(Definition table) {
    return AvroConversionUtils.convertAvroSchemaToStructType(Hudi0Definition.from(table).schema());
  }

  @Override
  public Stream<String> names(Definition table) {
    return Hudi0Definition.from(table).schema().getFields().stream().map(Schema.Field::name);
  }

  @Override
  public boolean isInMillis(Definition table, FieldPath field) {
    // Hudi's own look-up stops at a struct that may be NULL.
    Schema type = Hudi0Definition.from(table).schema();
    for (String name : field.name().split("\\.", -1)) {
      type = nonNull(type).getField(name).schema();
    }
    return type.toString().contains("timestamp-millis");
  }

  private static Schema nonNull(Schema type) {
    return type.getType() == Schema.Type.UNION
        ? type.getTypes().stream()
            .filter(branch -> branch.getType() != Schema.Type.NULL)
            .findFirst()
            .get()
        : type;
  }

  @Override
  public Function1<InternalRow, GenericRecord> lenientConverter(TableSchema schema) {
    StructType stored = (StructType) StorableTypes.stored(schema.columns());
    UnsafeProjection widen = Rows.converting(schema.columns(), stored);
    Function1<InternalRow, GenericRecord> toAvro =
        AvroConversionUtils.createInternalRowToAvroConverter(
            stored, new Schema.Parser().parse(json(stored, "keyed_row")), false);
    return Scala.function(row -> toAvro.apply(widen.apply(row)));
  }
}
