package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A data file of another format's table. */
final class ListedFile implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ListedFile.class);

  final String path;
  final long length;

  /** What its rows have in {@link ConnectorFiles#folderColumns}. */
  final InternalRow folderValues;

  ListedFile(Path path, long length, InternalRow folderValues) {
    this.path = path.toString();
    this.length = length;
    this.folderValues = folderValues;
  }

  /** Fetches nothing yet. */
  StoredParquet open(Configuration conf, boolean pagesFollow) throws IOException {
    Path file = new Path(path);
    return StoredParquet.ofAnotherTable(file.getFileSystem(conf), file, length, pagesFollow, conf);
  }

  /**
   * Reads the footer. Nothing for a file of another format, or one that only the connector can
   * reach. Whatever is wrong with it is for the connector to say.
   */
  static Optional<StoredParquet> ifReadable(Requests.Request<StoredParquet> opening) {
    try {
      StoredParquet file = opening.run();
      file.file().fetchAhead();
      file.footer();
      return Optional.of(file);
    } catch (IOException | RuntimeException unreadable) {
      LOG.debug("CLONE cannot copy pages of a file", unreadable);
      return Optional.empty();
    }
  }
}
