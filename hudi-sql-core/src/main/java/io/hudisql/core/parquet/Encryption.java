package io.hudisql.core.parquet;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** No file is written with Parquet's encryption, so none may be written where that is expected. */
public final class Encryption {
  private Encryption() {}

  /** Fails if Hadoop's settings ask Parquet's writers to encrypt. */
  public static void checkIsOff(String table, Configuration conf) {
    if (conf.get("parquet.crypto.factory.class") != null) {
      Stream.of("footer.key", "column.keys", "uniform.key")
          .map(name -> "parquet.encryption." + name)
          .filter(key -> !conf.getTrimmed(key, "").isEmpty())
          .findFirst()
          .ifPresent(
              key -> {
                throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                    "write encrypted Parquet files",
                    table,
                    "the rows would be stored in the clear. Unset "
                        + key
                        + ", and use the store's own encryption");
              });
    }
  }

  /** Iceberg's readers have no keys, and copies for them would leak the rows. */
  public static HudiSqlException refusalToShow(String table) {
    return ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
        table,
        "encrypted Parquet files",
        "show to Iceberg's readers without writing rows in the clear. Do without "
            + Setting.ICEBERG.key());
  }
}
