package io.hudisql.table.protocol;

import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * What the {@link CommitLog} needs of storage. Paths are relative to the table. A call that fails
 * may take effect all the same, at any later time.
 */
public interface Store {
  /** The log's folder. */
  String LOG = ".hoodie/hudi-sql/";

  /** The names in {@link #LOG}, with the times they were written. It shows every finished put. */
  Map<String, Long> listLog() throws IOException;

  Optional<byte[]> read(String path) throws IOException;

  boolean exists(String path) throws IOException;

  /** A hint that these files are about to be put. */
  void expect(Collection<String> paths) throws IOException;

  /** Creates or replaces the files, in any order. */
  void put(Map<String, byte[]> files) throws IOException;

  /** Begins to ready a change of a pointer. The answer waits until it is ready. */
  Requests.Request<Swap> readySwap(String path, byte[] content, long slot) throws IOException;

  void delete(Collection<String> paths) throws IOException;

  /** Whether a writer that knows no log has cleared up after the entry's author. */
  boolean isOverruled(Entry entry, long writtenAt) throws IOException;

  /** A clock that decides how long to wait for others, and nothing else. */
  long millis();

  void pause(long millis) throws IOException;
}
