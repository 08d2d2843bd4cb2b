package io.hudisql.table.commit;

import io.hudisql.table.snapshot.TableSnapshot;

/** One attempt to change a table. It commits only if its {@link Footprint} passes the check. */
public interface TableTransaction extends AutoCloseable {
  TableSnapshot snapshot();

  Footprint footprint();

  /** Whether the attempt has come as far as to write files. */
  boolean hasBegun();

  /** Ends the attempt, of which nothing shows unless it has committed. */
  @Override
  void close();
}
