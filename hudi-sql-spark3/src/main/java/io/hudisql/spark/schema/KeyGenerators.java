package io.hudisql.spark.schema;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableProperties;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.ReflectionUtils;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.keygen.SparkKeyGeneratorInterface;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructType;

/** Hudi's key generators: the plain ones, whose rules we apply ourselves, and the rest. */
public final class KeyGenerators {
  private KeyGenerators() {}

  /** Whether keys and paths are just the values of their columns. */
  static boolean isPlain(TableDefinition table) {
    String name = table.config().getKeyGeneratorClassName();
    return name == null
        || name.matches(
            "org\\.apache\\.hudi\\.keygen\\.(Simple|Complex|Nonpartitioned)(Avro)?KeyGenerator")
        || name.endsWith(".SqlKeyGenerator");
  }

  /** Whether record keys are just the values of their columns, whatever the paths are. */
  static boolean hasPlainKeys(TableDefinition table) {
    return isPlain(table)
        || table.config().getKeyGeneratorClassName().startsWith("org.apache.hudi.keygen.");
  }

  static SparkKeyGeneratorInterface create(TableDefinition table) {
    TypedProperties properties = new TypedProperties();
    table.settings().asMap().forEach(properties::setProperty);
    properties.setProperty(
        "hoodie.datasource.write.recordkey.field",
        String.join(
            ",", table.keyed() ? table.keyFields() : table.partitionFields().subList(0, 1)));
    properties.setProperty(
        TableProperties.PARTITION_FIELDS,
        table.config().getStringOrDefault(HoodieTableConfig.PARTITION_FIELDS, ""));
    String name =
        HoodieSparkKeyGeneratorFactory.convertToSparkKeyGenerator(
            table.config().getKeyGeneratorClassName());
    Object generator;
    try {
      generator = ReflectionUtils.loadClass(name, properties);
    } catch (HoodieException failure) {
      throw ErrorClass.HUDI_UNDECLARED_INDEX
          .with(
              table.name(),
              "a set-up of the key generator " + name,
              "as table properties the settings that its other writers give it, such as hoodie.keygen.timebased.*, and keep it on the classpath ("
                  + ExceptionUtils.getRootCauseMessage(failure)
                  + ")")
          .causedBy(failure);
    }
    if (!(generator instanceof SparkKeyGeneratorInterface)) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table.name(), "the key generator " + name, "call, as it does not take Spark's rows");
    }
    return (SparkKeyGeneratorInterface) generator;
  }

  static InternalRow columnsOf(InternalRow row, int offset, StructType columns) {
    return new GenericInternalRow(
        IntStream.range(0, columns.length())
            .mapToObj(
                i ->
                    row.isNullAt(offset + i)
                        ? null
                        : row.get(offset + i, columns.fields()[i].dataType()))
            .toArray());
  }

  /** A value as Hudi's upsert spells it. Timestamps are their stored number, bytes are in hex. */
  static String text(Object value, DataType type) {
    if (type instanceof DateType) {
      return LocalDate.ofEpochDay((Integer) value).toString();
    }
    return value instanceof byte[] ? StringUtils.toHexString((byte[]) value) : value.toString();
  }
}
