package io.hudisql;

import io.hudisql.planner.analysis.UnsafeWriteCheck;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark2.analysis.Spark2Analysis;
import io.hudisql.spark2.compat.RequiredBundle;
import io.hudisql.spark2.read.OneCommitPerQuery;
import io.hudisql.spark2.syntax.Spark2Parser;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Set {@code spark.sql.extensions=io.hudisql.HudiSqlExtension} to use hudi-sql. */
public final class HudiSqlExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {

    RequiredBundle.check();
    extensions.injectParser(Spark2Parser.builder());
    extensions.injectResolutionRule(Scala.function(Spark2Analysis::new));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(UnsafeWriteCheck::check)));
    extensions.injectPlannerStrategy(Scala.function(session -> new OneCommitPerQuery()));
    return BoxedUnit.UNIT;
  }
}
