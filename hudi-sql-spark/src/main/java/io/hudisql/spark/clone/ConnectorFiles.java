package io.hudisql.spark.clone;

import io.hudisql.core.write.Footers;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.table.definition.AvroNames;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.types.StructType;

/** A table's Parquet files, as its connector has listed them. */
final class ConnectorFiles {
  /** In the order of their paths. A scan that comes later may find others. */
  final List<ListedFile> all;

  /** The columns whose values the connector takes from its listing, whatever a file holds. */
  final StructType folderColumns;

  /** False if some of the files' rows may be deleted. */
  final boolean areWhole;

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
      Collection<ListedFile> files,
      StructType folderColumns,
      boolean areWhole,
      StoredFields names,
      Address address,
      Configuration conf) {
    all = new ArrayList<>(files);
    all.sort(Comparator.comparing(file -> file.path));
    this.folderColumns = folderColumns;
    this.areWhole = areWhole;
    this.names = names;
    this.address = address;
    this.conf = conf;
  }

  /** That of the largest file. */
  Optional<CompressionCodecName> codec() {
    return all.stream()
        .max(Comparator.comparingLong(file -> file.length))
        .flatMap(file -> ListedFile.ifReadable(() -> file.open(conf, false)))
        .flatMap(file -> Footers.codecOf(file.footer()));
  }

  boolean isOfFolders(String column) {
    return FieldPath.indexOf(folderColumns, column) >= 0;
  }
}
