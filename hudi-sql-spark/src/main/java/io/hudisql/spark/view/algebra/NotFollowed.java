package io.hudisql.spark.view.algebra;

/** Says why a query's changes cannot be worked out, so that it must be computed in full. */
public final class NotFollowed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;

  public NotFollowed(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
