package io.hudisql.spark.ingest.files;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;

/** Input that cannot be read as it is asked for. Those who catch it add where it stands. */
final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_SHOWN = 100;

  Misfit(String problem) {
    super(problem);
  }

  Misfit(String value, String problem) {
    this(quoted(value) + " " + problem);
  }

  static String quoted(String value) {
    return "'" + org.apache.commons.lang3.StringUtils.abbreviate(value, LONGEST_SHOWN) + "'";
  }

  Misfit inColumn(String name) {
    return new Misfit("in column " + name + ", " + getMessage());
  }

  /**
   * @param place the file, and the line where it is known
   */
  HudiSqlException at(String place) {
    return ErrorClass.HUDI_INVALID_INPUT.with(place, String.valueOf(getMessage()));
  }
}
