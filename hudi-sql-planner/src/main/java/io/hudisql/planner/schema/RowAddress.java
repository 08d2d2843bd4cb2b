package io.hudisql.planner.schema;

/** The two columns by which a scan tells where a stored row is. */
public final class RowAddress {
  /** The number that the statement has given the row's slice. */
  public static final String SLICE = "_hoodie_slice";

  /** The row's position in its slice. */
  public static final String POSITION = "_hoodie_position";

  /** Rows that only a log has are numbered from here, past any base file's. */
  public static final long FIRST_LOG_ONLY_POSITION = 1L << 31;

  private RowAddress() {}
}
