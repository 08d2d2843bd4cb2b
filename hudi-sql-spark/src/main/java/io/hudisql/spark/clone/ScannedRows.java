package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.planner.stage.Outcome;
import java.io.IOException;
import java.io.Reader;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Rows from the source's own scan, which have their file in the place of the stored key. */
final class ScannedRows implements SourceRows {
  private final Iterator<InternalRow> scan;
  private final ConnectorFiles.Address address;
  private final Map<String, ListedFile> listed;
  private final Configuration conf;
  private UTF8String name = UTF8String.EMPTY_UTF8;
  private boolean startsFile;

  private ScannedRows(
      Iterator<InternalRow> scan,
      ConnectorFiles.Address address,
      Map<String, ListedFile> listed,
      Configuration conf) {
    this.scan = scan;
    this.address = address;
    this.listed = listed;
    this.conf = conf;
  }

  /**
   * @param listed by their paths
   */
  static Reader<InternalRow> reader(
      ConnectorFiles.Address address, Broadcast<Map<String, ListedFile>> listed) {
    return (scan, conf) -> new ScannedRows(scan, address, listed.value(), conf);
  }

  @Override
  public @Nullable UnsafeRow next() {
    if (!scan.hasNext()) {
      return null;
    }
    UnsafeRow row = (UnsafeRow) scan.next();
    startsFile = !name.equals(row.getUTF8String(Outcome.STORED_KEY));
    if (startsFile) {
      name = row.getUTF8String(Outcome.STORED_KEY).copy();
    }
    return row;
  }

  @Override
  public boolean startsFile() {
    return startsFile;
  }

  @Override
  public Optional<StoredParquet> openFile() {
    Path path = address.pathOf(name.toString());
    return ListedFile.ifReadable(() -> find(path).open(conf, true));
  }

  private ListedFile find(Path path) throws IOException {
    ListedFile file = listed.get(path.toString());
    return file != null
        ? file
        : new ListedFile(
            path, path.getFileSystem(conf).getFileStatus(path).getLen(), InternalRow.empty());
  }
}
