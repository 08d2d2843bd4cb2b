package io.hudisql.spark.format;

import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.spark.analysis.PathRead;
import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;

/** Gives the bundle a write that we have refused for a limit of ours, having written nothing. */
final class HandOver {
  private static final Set<ErrorClass> LIMITS =
      EnumSet.of(
          ErrorClass.HUDI_COLUMN_NOT_STORABLE,
          ErrorClass.HUDI_INVALID_PROPERTY,
          ErrorClass.HUDI_SETTING_REFUSED,
          ErrorClass.HUDI_UNDECLARED_INDEX,
          ErrorClass.HUDI_UNSUPPORTED_FEATURE,
          ErrorClass.HUDI_UNSUPPORTED_OPERATION);

  private HandOver() {}

  /** The bundle's source. Throws the failure if that could do no better. */
  static <T> T after(
      Exception failure,
      Class<T> role,
      SparkSession session,
      Map<String, String> options,
      Optional<HudiTable> table) {
    int version = table.map(found -> found.snapshot().definition().version()).orElse(0);
    HudiSqlException limit =
        HudiSqlException.within(failure)
            .filter(error -> LIMITS.contains(error.errorClass()) && BundleSource.canRead(version))
            .orElseThrow(() -> SparkErrors.unchecked(failure));
    String path = PathRead.pathIn(options);
    if (table.filter(found -> hasRulesOfOurs(found.snapshot().definition())).isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run this job",
          path,
          limit.getMessage()
              + " Hudi's bundle would not keep to the table's declared columns, CHECK constraints or "
              + Setting.APPEND_ONLY);
    }
    if (Setting.ICEBERG.isOnAmong(options)) {
      throw SparkErrors.unchecked(failure);
    }
    SettingCheck.WRITE_OPTION.checkForHudi(
        options, "The write would go there because of " + limit.getMessage());
    // Without it the bundle fails, and its sink then ends the JVM.
    if (!session.sparkContext().getConf().get("spark.serializer", "").endsWith(".KryoSerializer")) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run this job",
          path,
          limit.getMessage() + " Hudi's bundle could run it, if spark.serializer were Kryo");
    }
    return BundleSource.takeOver(role, path, String.valueOf(limit.getMessage()));
  }

  private static boolean hasRulesOfOurs(Definition table) {
    return table.settings().appendOnly()
        || !Constraints.of(table).isEmpty()
        || !Feature.listedIn(table.settings().asMap()).isEmpty();
  }
}
