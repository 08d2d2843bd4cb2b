package io.hudisql.spark.analysis;

import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Hands a read to a bundle, where ours refuses one of Hudi's options or the table's files. */
public final class ReadFallback {
  private ReadFallback() {}

  /** Our read; else the bundle's, if there is one that would heed every option. */
  public static <T> T oursOr(
      HudiTable table, Map<String, String> options, Supplier<T> ours, Supplier<T> bundles) {
    try {
      return ours.get();
    } catch (HudiSqlException refusal) {
      if ((refusal.errorClass() != ErrorClass.HUDI_SETTING_REFUSED
              && refusal.errorClass() != ErrorClass.HUDI_UNSUPPORTED_FEATURE)
          || !BundleSource.canRead(table.snapshot().definition().version())
          || !areHudis(options)) {
        throw refusal;
      }
      BundleSource.tell("runs this read", table.location(), String.valueOf(refusal.getMessage()));
      return bundles.get();
    }
  }

  /** Hudi would pass over a slip, and another format's option that chooses rows. */
  private static boolean areHudis(Map<String, String> options) {
    SettingCheck check = SettingCheck.READ_OPTION;
    Map<String, String> unknown = new HashMap<>(options);
    unknown.keySet().removeIf(name -> name.startsWith(Setting.HUDI_PREFIX) || check.knows(name));
    try {
      check.check(unknown);
      check.checkForHudi(options, "");
      return true;
    } catch (HudiSqlException passedOver) {
      return false;
    }
  }
}
