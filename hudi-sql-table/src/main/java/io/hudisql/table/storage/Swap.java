package io.hudisql.table.storage;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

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

  /** For a store that takes any upload. */
  static Swap unfenced(FileSystem files, Path path, byte[] content) {
    return () -> {
      HadoopFiles.put(files, path, content);
      return true;
    };
  }
}
