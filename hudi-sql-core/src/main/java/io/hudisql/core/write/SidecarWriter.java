package io.hudisql.core.write;

import io.hudisql.core.iceberg.ShownFile;
import io.hudisql.core.iceberg.Sidecars;
import io.hudisql.core.parquet.ColumnarFileWriter;
import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.definition.ParquetSettings;
import io.hudisql.table.snapshot.Slice;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/**
 * Writes the {@link Sidecars} of one file group. Hudi knows nothing of them, nor do its markers.
 */
public final class SidecarWriter {
  private static final MessageType DELETES =
      MessageTypeParser.parseMessageType(
          "message table { required binary file_path (STRING) = 2147483546;"
              + " required int64 pos = 2147483545; }");

  private final TableDefinition table;
  private final String partition;
  private final Sidecars names;
  private final Configuration conf;
  private final Function<StoragePath, NewFile> opener;
  private final ParquetSettings settings;
  private final List<ShownFile> written = new ArrayList<>();

  /** For files that belong to no commit. */
  public SidecarWriter(TableDefinition table, Slice slice, Configuration conf) {
    this(
        table,
        slice.partition(),
        Sidecars.ofWhole(slice),
        conf,
        path -> new NewFile(Storage.open(table.location(), conf), path, () -> {}, null));
  }

  SidecarWriter(
      TableDefinition table,
      String partition,
      Sidecars names,
      Configuration conf,
      Function<StoragePath, NewFile> opener) {
    this.table = table;
    this.partition = partition;
    this.names = names;
    this.conf = conf;
    this.opener = opener;
    settings = table.settings().parquet(table.settings().codec().orElse(CompressionCodecName.ZSTD));
  }

  private String pathOf(String name) {
    return table.location() + "/" + Sidecars.relativePath(partition, name);
  }

  private NewFile open(String name) {
    return opener.apply(new StoragePath(pathOf(name)));
  }

  /** Saves a Parquet block of a log as a file. */
  void addBlock(int number, ByteArrayOutputStream content, ParquetMetadata footer)
      throws IOException {
    try (NewFile file = open(names.rows(number))) {
      content.writeTo(file);
    }
    written.add(ShownFile.ofRows(names.rows(number), content.size(), footer));
  }

  /** Deletes the rows at these positions, which ascend, of a base file or a sidecar. */
  public void addDeletes(String target, long[] positions) throws IOException {
    if (positions.length == 0) {
      return;
    }
    String name = names.deletes(written.size());
    try (Rows file =
        new Rows(name, DELETES, settings.withPlainColumns(Collections.singleton("pos")))) {
      file.buffer.setConstant(0, pathOf(target).getBytes(StandardCharsets.UTF_8));
      for (long position : positions) {
        file.buffer.leaf(1).addLong(0, position);
        file.endRow();
      }
      file.end();
      written.add(ShownFile.ofDeletes(name, file.output.getPos(), positions.length, target));
    }
  }

  /** Starts the one file that is written row by row. */
  public Rows rows(MessageType schema) {
    return new Rows(names.rows(0), schema, settings);
  }

  public List<ShownFile> written() {
    return written;
  }

  /** A file that is created with its first rows. */
  public final class Rows implements Closeable {
    private final NewFile output;
    private final RowBuffer buffer;
    private final ParquetSettings encoding;
    private @Nullable ColumnarFileWriter parquet;

    private Rows(String name, MessageType schema, ParquetSettings encoding) {
      this.encoding = encoding;
      output = open(name);
      buffer = new RowBuffer(schema);
    }

    public void add(RowValues row) throws IOException {
      row.addTo(buffer, 0);
      endRow();
    }

    private void endRow() throws IOException {
      buffer.endRow();
      if (buffer.isFullBatch()) {
        flush();
      }
    }

    private ColumnarFileWriter flush() throws IOException {
      if (parquet == null) {
        parquet = new ColumnarFileWriter(new StreamFile(output), buffer.schema(), encoding, conf);
      }
      parquet.write(buffer);
      buffer.clear();
      return parquet;
    }

    private ParquetMetadata end() throws IOException {
      return flush().finish(Footers.gregorianCalendar());
    }

    public void finish() throws IOException {
      if (parquet != null || buffer.rowCount() > 0) {
        ParquetMetadata footer = end();
        written.add(ShownFile.ofRows(output.name(), output.getPos(), footer));
      }
    }

    @Override
    public void close() throws IOException {
      if (parquet != null) {
        parquet.close();
      }
    }
  }
}
