package io.hudisql.planner.compat;

import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.library.Implementations;

/** The types of exception that a Spark line's clients expect. */
public interface ErrorTypes {
  ErrorTypes LINE = Implementations.of(ErrorTypes.class);

  Exception ofAnalysis(HudiSqlException error);

  Exception ofRun(HudiSqlException error);
}
