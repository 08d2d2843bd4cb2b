package io.hudisql.planner.schema;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.library.Implementations;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** Converts between Spark's types and Avro's, by the Hudi release in use. */
public interface AvroSchemas {
  AvroSchemas LINE = Implementations.of(AvroSchemas.class);

  String json(StructType columns, String tableName);

  StructType columns(Definition table);

  Stream<String> names(Definition table);

  boolean isInMillis(Definition table, FieldPath field);

  /** Turns rows into records in which any column may be NULL. */
  Function1<InternalRow, GenericRecord> lenientConverter(TableSchema schema);
}
