package io.hudisql.core.iceberg;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Iceberg's readers have no keys for encrypted Parquet, and copies for them would leak its rows.
 */
public final class Encryption {
  private Encryption() {}

  /** Fails if Hadoop's settings ask Parquet's writers to encrypt. */
  public static void checkIsOff(TableHandle table) {
    Configuration conf = table.conf();
    if (conf.get("parquet.crypto.factory.class") != null) {
      Stream.of("footer.key", "column.keys", "uniform.key")
          .map(name -> "parquet.encryption." + name)
          .filter(key -> !conf.getTrimmed(key, "").isEmpty())
          .findFirst()
          .ifPresent(
              key -> {
                throw refusal(table.name(), "the encryption that " + key + " asks for");
              });
    }
  }

  public static HudiSqlException refusalOfFiles(String table) {
    return refusal(table, "encrypted Parquet files");
  }

  private static HudiSqlException refusal(String table, String feature) {
    return ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
        table,
        feature,
        "show to Iceberg's readers without writing rows in the clear. Do without "
            + Setting.ICEBERG.key());
  }
}
