package io.hudisql.table.library;

import java.io.IOException;

/**
 * New content for a file that changes in place, readied in one turn of a table's writers. Where the
 * store allows, it has no effect once a swap of a later turn has had one, however late it arrives.
 * That holds if, after it was readied, its turn has been seen to be the last.
 */
public interface Swap extends AutoCloseable {
  /** Returns false if another swap came first. */
  boolean make() throws IOException;

  @Override
  default void close() throws IOException {}
}
