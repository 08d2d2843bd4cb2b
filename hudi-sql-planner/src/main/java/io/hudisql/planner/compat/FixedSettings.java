package io.hudisql.planner.compat;

import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction0;

/**
 * Settings that are the same in every session and on every line: Spark's defaults, ANSI and UTC.
 */
public final class FixedSettings {
  private static final SQLConf FIXED = fixed();

  private FixedSettings() {}

  private static SQLConf fixed() {
    SQLConf conf = new SQLConf();
    conf.setConfString("spark.sql.session.timeZone", "UTC");
    conf.setConfString("spark.sql.ansi.enabled", "true");
    conf.setConfString("spark.sql.variable.substitute", "false");
    // Otherwise BETWEEN and nullif need a rule of the optimizer.
    conf.setConfString("spark.sql.alwaysInlineCommonExpr", "true");
    return conf;
  }

  /** For parsing and analysis, which must still find the session's catalogs. */
  public static <T> T analysing(SparkSession session, Supplier<T> work) {
    SQLConf conf = fixed();
    Scala.map(session.sessionState().conf().getAllConfs())
        .forEach(
            (key, value) -> {
              if (key.startsWith("spark.sql.catalog.")) {
                conf.setConfString(key, value);
              }
            });
    return under(conf, work);
  }

  /** Some functions read a setting only when they meet a row. */
  public static @Nullable Object evaluate(Expression expression, InternalRow row) {
    return under(FIXED, () -> expression.eval(row));
  }

  private static <T> T under(SQLConf conf, Supplier<T> work) {
    return SQLConf.withExistingConf(
        conf,
        new AbstractFunction0<T>() {
          @Override
          public T apply() {
            return work.get();
          }
        });
  }
}
