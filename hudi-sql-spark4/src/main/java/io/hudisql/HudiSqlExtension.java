package io.hudisql;

import io.hudisql.spark.Registrations;
import io.hudisql.spark.session.SparkLine;
import io.hudisql.spark4.analysis.Spark4Rules;
import io.hudisql.spark4.session.NewerSpark;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** Set {@code spark.sql.extensions=io.hudisql.HudiSqlExtension} to use hudi-sql. */
public final class HudiSqlExtension implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SparkLine.check("4");
    NewerSpark.check();
    Spark4Rules.register(extensions);
    Registrations.addTo(extensions, Spark4Rules::all);
    return BoxedUnit.UNIT;
  }
}
