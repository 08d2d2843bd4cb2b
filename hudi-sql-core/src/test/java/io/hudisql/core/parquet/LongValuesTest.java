package io.hudisql.core.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** What is held in memory is bounded in bytes, however few rows make them up. */
class LongValuesTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message m { required binary text; }");
  private static final int PAGE_BYTES = 64 << 10;
  private static final ParquetSettings SETTINGS =
      new ParquetSettings(CompressionCodecName.ZSTD, 120 << 20, PAGE_BYTES, 20_000, true);

  @Test
  void aDictionaryStopsGrowingNearItsLimit() throws IOException {
    Leaf leaf = Leaf.allOf(SCHEMA).get(0);
    Dictionary dictionary = new Dictionary(leaf);
    try (Compression compression = new Compression(SETTINGS.codec(), TestFiles.CONF)) {
      ChunkBuilder chunk =
          new ChunkBuilder(leaf, SETTINGS, new PageCodec(compression), new Entries(leaf, null));
      chunk.adopt(dictionary, 0);
      chunk.append(distinct(2000, 5000).cursor(0), 2000);
    }
    assertThat(dictionary.byteSize()).isBetween(PAGE_BYTES, 2 * PAGE_BYTES);
  }

  @Test
  void aFullDictionaryGrowsRatherThanSpellOutLongValues() throws IOException {
    ParquetSettings settings =
        new ParquetSettings(CompressionCodecName.UNCOMPRESSED, 120 << 20, PAGE_BYTES, 1000, true);
    MemoryFile file = new MemoryFile();
    try (ColumnarFileWriter writer =
        new ColumnarFileWriter(file, SCHEMA, settings, TestFiles.CONF)) {
      RowBuffer rows = distinct(6, 10_000);
      for (int batch = 0; batch < 2500; batch++) {
        writer.write(rows);
      }
      writer.finish(Map.of());
    }
    RowGroupPatch patch = new RowGroupPatch(SCHEMA);
    patch.values().leaf(0).addBytes(0, new byte[20_000], 0, 20_000);
    patch.values().endRow();
    patch.update(0);
    try (SourceFile source = TestFiles.source(file);
        ColumnarFileWriter writer =
            new ColumnarFileWriter(new MemoryFile(), SCHEMA, settings, TestFiles.CONF)) {
      writer.copy(source, 0, patch);
      assertThat(writer.size()).isLessThan(1 << 20);
    }
  }

  @Test
  void aBatchOfLongRowsIsFullAtOnce() {
    assertThat(distinct(3, 2 << 20).isFullBatch()).isTrue();
  }

  @Test
  void aRowGroupEndsBeforeItsPagesBoundsFillTheHeap() throws IOException {
    try (ColumnarFileWriter writer =
        new ColumnarFileWriter(new MemoryFile(), SCHEMA, SETTINGS, TestFiles.CONF)) {
      RowBuffer rows = distinct(4, 1 << 20);
      for (int batch = 0; batch < 12; batch++) {
        writer.write(rows);
      }
      assertThat(writer.finish(Map.of()).getBlocks()).hasSize(2);
    }
  }

  private static RowBuffer distinct(int count, int length) {
    RowBuffer rows = new RowBuffer(SCHEMA);
    ByteBuffer value = ByteBuffer.allocate(length);
    for (int row = 0; row < count; row++) {
      rows.leaf(0).addBytes(0, value.putInt(0, row).array(), 0, length);
      rows.endRow();
    }
    return rows;
  }
}
