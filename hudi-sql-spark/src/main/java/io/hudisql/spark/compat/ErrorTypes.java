package io.hudisql.spark.compat;

import io.hudisql.core.error.HudiSqlException;
import io.hudisql.core.storage.Implementations;

/** The types of exception that a Spark line's clients expect. */
public interface ErrorTypes {
  ErrorTypes LINE = Implementations.of(ErrorTypes.class);

  Exception ofAnalysis(HudiSqlException error);

  Exception ofRun(HudiSqlException error);
}
