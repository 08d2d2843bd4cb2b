package io.hudisql;

import io.hudisql.spark.analysis.HoodieAnalysis;
import io.hudisql.spark.analysis.UnsafeWriteCheck;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.session.RequiredBundle;
import io.hudisql.spark.session.SparkLine;
import io.hudisql.spark.syntax.HudiSqlParser;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Set {@code spark.sql.extensions=io.hudisql.HudiSqlExtension} to use hudi-sql. */
public final class HudiSqlExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SparkLine.check();
    RequiredBundle.check();
    extensions.injectParser(HudiSqlParser.builder());
    extensions.injectResolutionRule(Scala.function(HoodieAnalysis::new));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(UnsafeWriteCheck::check)));
    return BoxedUnit.UNIT;
  }
}
