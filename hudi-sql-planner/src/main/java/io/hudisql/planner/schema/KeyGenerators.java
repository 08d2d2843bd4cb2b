package io.hudisql.planner.schema;

import io.hudisql.table.definition.Definition;
import java.time.LocalDate;
import org.apache.hudi.common.util.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;

/** Hudi's key generators: the plain ones, whose rules we apply ourselves, and the rest. */
public final class KeyGenerators {
  private KeyGenerators() {}

  /** Whether keys and paths are just the values of their columns. */
  static boolean isPlain(Definition table) {
    String name = table.config().getKeyGeneratorClassName();
    return name == null
        || name.matches(
            "org\\.apache\\.hudi\\.keygen\\.(Simple|Complex|Nonpartitioned)(Avro)?KeyGenerator")
        || name.endsWith(".SqlKeyGenerator");
  }

  /** Whether record keys are just the values of their columns, whatever the paths are. */
  static boolean hasPlainKeys(Definition table) {
    return isPlain(table)
        || table.config().getKeyGeneratorClassName().startsWith("org.apache.hudi.keygen.");
  }

  /** A value as Hudi's upsert spells it. Timestamps are their stored number, bytes are in hex. */
  static String text(Object value, DataType type) {
    if (type instanceof DateType) {
      return LocalDate.ofEpochDay((Integer) value).toString();
    }
    return value instanceof byte[] ? StringUtils.toHexString((byte[]) value) : value.toString();
  }
}
