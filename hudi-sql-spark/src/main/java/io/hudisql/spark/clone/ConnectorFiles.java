package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.write.Footers;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.table.definition.AvroNames;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's Parquet files, as its connector has listed them. */
final class ConnectorFiles {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectorFiles.class);

  /** By their paths. A scan that comes later may find others. */
  final Map<String, Long> lengths;

  final StoredFields names;
  final Address address;
  final Configuration conf;

  /** The metadata columns in which a connector's scan says where each row is. */
  enum Address {
    SPARK("_metadata.file_path", "_metadata.row_index"),
    ICEBERG("_file", "_pos");

    private final String file;
    private final String position;

    Address(String file, String position) {
      this.file = file;
      this.position = position;
    }

    List<String> file() {
      return AvroNames.parts(file);
    }

    List<String> position() {
      return AvroNames.parts(position);
    }

    Path pathOf(String spelled) {
      return this == SPARK ? new Path(URI.create(spelled)) : new Path(spelled);
    }
  }

  ConnectorFiles(
      Map<String, Long> lengths, StoredFields names, Address address, Configuration conf) {
    this.lengths = lengths;
    this.names = names;
    this.address = address;
    this.conf = conf;
  }

  /** That of the largest file. */
  Optional<CompressionCodecName> codec() {
    return lengths.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .flatMap(file -> open(new Path(file.getKey()), file.getValue(), conf, false))
        .flatMap(file -> Footers.codecOf(file.footer()));
  }

  /**
   * Nothing for a file of another format, or one that only the connector can reach. Whatever is
   * wrong with it is for the connector to say.
   *
   * @param length null if it is not known
   */
  static Optional<StoredParquet> open(
      Path path, @Nullable Long length, Configuration conf, boolean pagesFollow) {
    try {
      FileSystem files = path.getFileSystem(conf);
      return Optional.of(
          StoredParquet.ofAnotherTable(
              files,
              path,
              length == null ? files.getFileStatus(path).getLen() : length,
              pagesFollow,
              conf));
    } catch (IOException | RuntimeException unreadable) {
      LOG.debug("CLONE cannot copy pages of {}", path, unreadable);
      return Optional.empty();
    }
  }
}
