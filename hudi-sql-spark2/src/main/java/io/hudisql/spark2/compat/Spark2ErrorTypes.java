package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.ErrorTypes;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.error.HudiSqlException;
import org.apache.spark.sql.AnalysisException;

/** The types of error that Spark 2.4's clients expect. The class is only in their text. */
public final class Spark2ErrorTypes implements ErrorTypes {

  @Override
  public Exception ofAnalysis(HudiSqlException error) {
    return new AnalysisException(
        error.getMessage(), Scala.none(), Scala.none(), Scala.none(), Scala.option(error));
  }

  @Override
  public Exception ofRun(HudiSqlException error) {
    return error;
  }

  /** Throws a mistake that later releases of Spark report themselves. */
  public static RuntimeException mistake(String message) {
    return SparkErrors.unchecked(
        new AnalysisException(message, Scala.none(), Scala.none(), Scala.none(), Scala.none()));
  }
}
