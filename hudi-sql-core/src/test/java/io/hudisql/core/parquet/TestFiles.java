package io.hudisql.core.parquet;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/** Writes rows in each of the ways that a source file comes about. */
final class TestFiles {
  static final Configuration CONF = new Configuration(false);

  private TestFiles() {}

  static SourceFile source(MemoryFile file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(file)) {
      return new SourceFile(file.newStream(), reader.getFooter());
    }
  }

  static MemoryFile byEncoder(
      MessageType schema, List<Row> rows, ParquetSettings settings, int batch) throws IOException {
    MemoryFile file = new MemoryFile();
    try (ColumnarFileWriter writer = new ColumnarFileWriter(file, schema, settings, CONF)) {
      write(writer, schema, rows, batch);
      writer.finish(Map.of());
    }
    return file;
  }

  static void write(ColumnarFileWriter writer, MessageType schema, List<Row> rows, int batch)
      throws IOException {
    RowBuffer buffer = new RowBuffer(schema);
    for (Row row : rows) {
      row.addTo(buffer, -1);
      if (buffer.rowCount() == batch) {
        writer.write(buffer);
        buffer.clear();
      }
    }
    writer.write(buffer);
  }

  /**
   * Synchronized, since parquet-mr's writers share one factory, to which each gives its settings.
   */
  static synchronized MemoryFile byParquetMr(
      MessageType schema,
      List<Row> rows,
      ParquetSettings settings,
      ParquetProperties.WriterVersion version)
      throws IOException {
    MemoryFile file = new MemoryFile();
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(file)
            .withConf(CONF)
            .withType(schema)
            .withWriterVersion(version)
            .withCompressionCodec(settings.codec())
            .withRowGroupSize(settings.rowGroupBytes())
            .withPageSize(settings.pageBytes())
            .withDictionaryPageSize(settings.pageBytes())
            .withPageRowCountLimit(settings.pageRows())
            .withMinRowCountForPageSizeCheck(5)
            .withDictionaryEncoding(settings.dictionary())
            .build()) {
      for (Row row : rows) {
        writer.write(row.fill(new SimpleGroup(schema)));
      }
    }
    return file;
  }

  /** As Parquet 1.10 wrote: no page indexes, no checksums, and pages that end inside a row. */
  @SuppressWarnings("deprecation") // Only the old methods write such pages.
  static synchronized MemoryFile withoutIndexes(
      MessageType schema, List<Row> rows, ParquetSettings settings) throws IOException {
    MemoryFile file = new MemoryFile();
    ParquetFileWriter writer =
        new ParquetFileWriter(
            file, schema, ParquetFileWriter.Mode.CREATE, 0, 0, 64, Integer.MAX_VALUE, false);
    CompressionCodecFactory codecs = new CodecFactory(CONF, 1024);
    ParquetProperties plain =
        ParquetProperties.builder().withDictionaryEncoding(false).withPageSize(1024).build();
    List<List<Row.Entry>> leaves = Row.shred(schema, rows);
    writer.start();
    writer.startBlock(rows.size());
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      ColumnDescriptor column = schema.getColumns().get(leaf);
      List<Row.Entry> entries = leaves.get(leaf);
      writer.startColumn(column, entries.size(), settings.codec());
      int pageEntries = column.getMaxRepetitionLevel() > 0 ? 20 : settings.pageRows();
      for (int from = 0; from < entries.size(); from += pageEntries) {
        List<Row.Entry> page = entries.subList(from, Math.min(entries.size(), from + pageEntries));
        BytesInput body =
            BytesInput.concat(
                levels(
                    column.getMaxRepetitionLevel(),
                    page.stream().map(Row.Entry::repetition).toList()),
                levels(
                    column.getMaxDefinitionLevel(),
                    page.stream().map(Row.Entry::definition).toList()),
                values(plain.newValuesWriter(column), page));
        writer.writeDataPage(
            page.size(),
            (int) body.size(),
            codecs.getCompressor(settings.codec()).compress(body),
            FileJudge.statisticsOf(column, page),
            Encoding.RLE,
            Encoding.RLE,
            Encoding.PLAIN);
      }
      writer.endColumn();
    }
    writer.endBlock();
    writer.end(Map.of());
    codecs.release();
    return file;
  }

  private static BytesInput levels(int max, List<Integer> levels) {
    if (max == 0) {
      return BytesInput.empty();
    }
    ValuesWriter out =
        new RunLengthBitPackingHybridValuesWriter(
            BytesUtils.getWidthFromMaxInt(max), 64, 1024, new HeapByteBufferAllocator());
    levels.forEach(out::writeInteger);
    return out.getBytes();
  }

  private static BytesInput values(ValuesWriter out, List<Row.Entry> entries) {
    for (Row.Entry entry : entries) {
      if (entry.value() instanceof Boolean flag) {
        out.writeBoolean(flag);
      } else if (entry.value() instanceof Integer number) {
        out.writeInteger(number);
      } else if (entry.value() instanceof Long number) {
        out.writeLong(number);
      } else if (entry.value() instanceof Float number) {
        out.writeFloat(number);
      } else if (entry.value() instanceof Double number) {
        out.writeDouble(number);
      } else if (entry.value() instanceof Binary binary) {
        out.writeBytes(binary);
      }
    }
    return out.getBytes();
  }
}
