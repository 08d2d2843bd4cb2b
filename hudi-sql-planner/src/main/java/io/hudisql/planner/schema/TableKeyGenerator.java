package io.hudisql.planner.schema;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.ReflectionUtils;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.keygen.BaseKeyGenerator;
import org.apache.hudi.keygen.KeyGenerator;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/**
 * Calls a table's key generator on Avro records, as Hudi's upsert does. On Spark's rows some
 * generators spell timestamps differently, or refuse them.
 */
final class TableKeyGenerator {
  private final KeyGenerator generator;
  private final StructType columns;
  private final Function1<InternalRow, GenericRecord> toAvro;

  TableKeyGenerator(TableSchema schema) {
    generator = load(schema.definition());
    columns = schema.columns().asNullable();
    // A row that is only asked for its path has NULL in its other columns.
    toAvro = AvroSchemas.LINE.lenientConverter(schema);
  }

  private static KeyGenerator load(Definition table) {
    TypedProperties properties = new TypedProperties();
    table.settings().asMap().forEach(properties::setProperty);
    properties.setProperty(
        KeyGeneratorOptions.RECORDKEY_FIELD_NAME.key(),
        String.join(
            ",", table.keyed() ? table.keyFields() : table.partitionFields().subList(0, 1)));
    properties.setProperty(
        TableProperties.PARTITION_FIELDS,
        table.config().getStringOrDefault(HoodieTableConfig.PARTITION_FIELDS, ""));
    String name = table.config().getKeyGeneratorClassName();
    try {
      return (KeyGenerator) ReflectionUtils.loadClass(name, properties);
    } catch (HoodieException failure) {
      throw ErrorClass.HUDI_UNDECLARED_INDEX
          .with(
              table.name(),
              "a set-up of the key generator " + name,
              "as table properties what its other writers give it, such as hoodie.keygen.timebased.*, and keep it on the classpath ("
                  + ExceptionUtils.getRootCauseMessage(failure)
                  + ")")
          .causedBy(failure);
    }
  }

  /** The key of a row whose columns start at {@code offset}. */
  String keyOf(InternalRow row, int offset) {
    return generator.getKey(record(row, offset)).getRecordKey();
  }

  String pathOf(InternalRow row, int offset) {
    GenericRecord record = record(row, offset);
    return generator instanceof BaseKeyGenerator
        ? ((BaseKeyGenerator) generator).getPartitionPath(record)
        : generator.getKey(record).getPartitionPath();
  }

  private GenericRecord record(InternalRow row, int offset) {
    Object[] values = new Object[columns.length()];
    for (int i = 0; i < values.length; i++) {
      if (!row.isNullAt(offset + i)) {
        values[i] = row.get(offset + i, columns.fields()[i].dataType());
      }
    }
    return toAvro.apply(new GenericInternalRow(values));
  }
}
