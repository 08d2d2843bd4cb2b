package io.hudisql;

import io.hudisql.spark.Registrations;
import io.hudisql.spark.session.SparkLine;
import java.util.Collections;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** Set {@code spark.sql.extensions=io.hudisql.HudiSqlExtension} to use hudi-sql. */
public final class HudiSqlExtension implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SparkLine.check("3.5");
    Registrations.addTo(extensions, session -> Collections.emptyList());
    return BoxedUnit.UNIT;
  }
}
