package io.hudisql.table.error;

import java.util.Optional;

/** An error from the catalogue. Made by {@link ErrorClass#with}. */
public final class HudiSqlException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorClass errorClass;

  HudiSqlException(ErrorClass errorClass, String message) {
    super(message);
    this.errorClass = errorClass;
  }

  public ErrorClass errorClass() {
    return errorClass;
  }

  public HudiSqlException causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  /** The same error, with one more sentence on what to do. */
  public HudiSqlException advising(String advice) {
    String message = String.valueOf(getMessage());
    int end = message.lastIndexOf(" SQLSTATE: ");
    return new HudiSqlException(
            errorClass, message.substring(0, end) + " " + advice + message.substring(end))
        .causedBy(this);
  }

  /** The catalogue error inside a failure that Spark or Hudi has wrapped. */
  public static Optional<HudiSqlException> within(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof HudiSqlException) {
        return Optional.of((HudiSqlException) cause);
      }
    }
    return Optional.empty();
  }
}
