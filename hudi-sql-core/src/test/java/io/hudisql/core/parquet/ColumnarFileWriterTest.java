package io.hudisql.core.parquet;

import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.CorruptStatistics;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.junit.jupiter.api.Test;

class ColumnarFileWriterTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message m { required int64 id; optional binary status (STRING); optional binary note (STRING); }");
  private static final ParquetSettings SETTINGS =
      new ParquetSettings(UNCOMPRESSED, 1 << 20, 1 << 16, 100, true);

  private final List<Row> rows =
      IntStream.range(0, 1000)
          .mapToObj(ColumnarFileWriterTest::row)
          .collect(Collectors.toCollection(ArrayList::new));
  private final MemoryFile output = new MemoryFile();

  @Test
  void updatesThatChangeNothingEncodeNothing() throws IOException {
    RowGroupPatch patch = new RowGroupPatch(SCHEMA);
    for (int i = 0; i < rows.size(); i += 7) {
      update(patch, i, row(i));
    }
    MemoryFile source = encode(rows);
    assertThat(copy(source, patch).bytesEncoded()).isZero();
    assertThat(output.bytes()).isEqualTo(source.bytes());
  }

  @Test
  void oneChangedValueEncodesOnePage() throws IOException {
    MemoryFile source = encode(rows);
    RowGroupPatch patch = new RowGroupPatch(SCHEMA);
    update(patch, 450, Row.of(-1L, "status 0", "note 450"));
    ColumnarFileWriter writer = copy(source, patch);
    assertThat(writer.bytesEncoded()).isBetween(800L, 850L);
    assertThat(writer.bytesCopied()).isGreaterThan(15_000);
    FileJudge.check(output, rows);
  }

  @Test
  void deletedAndOverwrittenValuesLeaveNoTrace() throws IOException {
    rows.set(3, Row.of(3L, "a secret", "a secret"));
    rows.set(700, Row.of(700L, "z secret", "z secret"));
    MemoryFile source = encode(rows);
    RowGroupPatch patch = new RowGroupPatch(SCHEMA);
    patch.delete(3);
    update(patch, 700, Row.of(700L, null, "public"));
    rows.remove(3);
    copy(source, patch);
    assertThat(source.contains("secret")).isTrue();
    assertThat(output.contains("secret")).isFalse();
    FileJudge.check(output, rows);
  }

  @Test
  void layoutDoesNotDependOnBatchSizes() throws IOException {
    List<Row> random = new RandomRows(new Random(1)).rows(500);
    ParquetSettings settings = new ParquetSettings(UNCOMPRESSED, 1 << 30, 700, 90, true);
    assertThat(TestFiles.byEncoder(RandomRows.SCHEMA, random, settings, 7).bytes())
        .isEqualTo(TestFiles.byEncoder(RandomRows.SCHEMA, random, settings, 500).bytes());
  }

  @Test
  void smallInsertsIntoReopenedRowGroupsLeaveFullPagesAndADictionary() throws IOException {
    MemoryFile file = encode(rows.subList(0, 1));
    for (int count = 1; count < 241; count += 20) {
      MemoryFile next = new MemoryFile();
      try (SourceFile source = TestFiles.source(file);
          ColumnarFileWriter writer = writerTo(next)) {
        writer.reopen(source, 0, new RowGroupPatch(new MessageType("none")));
        TestFiles.write(writer, SCHEMA, rows.subList(count, count + 20), 20);
        writer.finish(Map.of());
      }
      file = next;
    }
    assertThat(file.bytes()).isEqualTo(encode(rows.subList(0, 241)).bytes());
  }

  @Test
  void rowGroupsEndAtTheirSizeEvenWithinOneBatch() throws IOException {
    MemoryFile file =
        TestFiles.byEncoder(
            SCHEMA, rows, new ParquetSettings(UNCOMPRESSED, 5000, 1000, 100, true), 1000);
    try (ParquetFileReader reader = FileJudge.open(file, FilterCompat.NOOP)) {
      List<BlockMetaData> blocks = reader.getRowGroups();
      assertThat(blocks.subList(0, blocks.size() - 1))
          .isNotEmpty()
          .allSatisfy(block -> assertThat(block.getCompressedSize()).isBetween(5000L, 6000L));
    }
    FileJudge.check(file, rows);
  }

  @Test
  void constantsSurviveClearing() throws IOException {
    RowBuffer buffer = new RowBuffer(SCHEMA);
    buffer.setConstant(1, "same".getBytes(StandardCharsets.UTF_8));
    List<Row> written = List.of(Row.of(1L, "same", null), Row.of(2L, "same", "note"));
    try (ColumnarFileWriter writer = writerTo(output)) {
      for (Row row : written) {
        row.addTo(buffer, 1);
        writer.write(buffer);
        buffer.clear();
      }
      writer.finish(Map.of());
    }
    FileJudge.check(output, written);
  }

  @Test
  void aFileWithoutRowsHasItsKeyValuesAndATrustedWriter() throws Exception {
    writerTo(output).finish(Map.of("key", "value"));
    FileJudge.check(output, List.of());
    try (SourceFile source = TestFiles.source(output)) {
      FileMetaData metadata = source.footer().getFileMetaData();
      assertThat(metadata.getKeyValueMetaData()).isEqualTo(Map.of("key", "value"));
      assertThat(VersionParser.parse(metadata.getCreatedBy()).hasSemanticVersion()).isTrue();
      assertThat(
              CorruptStatistics.shouldIgnoreStatistics(
                  metadata.getCreatedBy(), PrimitiveTypeName.BINARY))
          .isFalse();
    }
  }

  @Test
  void closingEarlyReleasesTheFile() throws IOException {
    ColumnarFileWriter writer = writerTo(output);
    TestFiles.write(writer, SCHEMA, rows, 100);
    writer.close();
    writer.close();
    assertThat(output.isOpenForWriting()).isFalse();
    assertThatThrownBy(() -> writer.finish(Map.of())).hasMessageContaining("closed");
  }

  @Test
  void aDamagedPageIsNotRewrittenUnderANewChecksum() throws IOException {
    MemoryFile source = encode(rows);
    source.bytes()[200] ^= 1;
    RowGroupPatch patch = new RowGroupPatch(SCHEMA);
    patch.delete(0);
    assertThatThrownBy(() -> copy(source, patch)).hasMessageContaining("checksum");
  }

  @Test
  void onlyFilesOfTheSameLayoutCodecAndPageVersionCanBePatched() throws IOException {
    try (SourceFile source = TestFiles.source(encode(rows))) {
      assertThat(source.canBePatchedAs(schemaWith("message m", "message other"), UNCOMPRESSED))
          .isTrue();
      assertThat(source.canBePatchedAs(schemaWith(" id;", " id = 7;"), UNCOMPRESSED)).isTrue();
      assertThat(source.canBePatchedAs(SCHEMA, CompressionCodecName.ZSTD)).isFalse();
      assertThat(source.canBePatchedAs(schemaWith("int64", "int32"), UNCOMPRESSED)).isFalse();
      assertThat(source.canBePatchedAs(schemaWith("required", "optional"), UNCOMPRESSED)).isFalse();
      assertThat(source.canBePatchedAs(schemaWith("(STRING)", ""), UNCOMPRESSED)).isFalse();
      assertThat(source.canBePatchedAs(schemaWith("note", "remark"), UNCOMPRESSED)).isFalse();
    }
    try (SourceFile source =
        TestFiles.source(
            TestFiles.byParquetMr(
                SCHEMA, rows, SETTINGS, ParquetProperties.WriterVersion.PARQUET_2_0))) {
      assertThat(source.canBePatchedAs(SCHEMA, UNCOMPRESSED)).isFalse();
    }
  }

  @Test
  void mistakesThatWouldCorruptTheFileAreRefused() throws IOException {
    RowBuffer buffer = new RowBuffer(SCHEMA);
    assertThatThrownBy(() -> buffer.leaf(0).addNull(0, 0)).hasMessageContaining("cannot be NULL");
    assertThatThrownBy(() -> buffer.leaf(0).addInt(0, 1)).hasMessageContaining("4 bytes");
    assertThatThrownBy(() -> buffer.setConstant(0, new byte[8])).hasMessageContaining("BINARY");
    buffer.endRow();
    assertThatThrownBy(() -> writerTo(output).write(buffer)).hasMessageContaining("0 rows, not 1");

    RowGroupPatch patch = new RowGroupPatch(SCHEMA);
    patch.delete(rows.size());
    assertThatThrownBy(() -> patch.delete(5)).hasMessageContaining("does not come after");
    assertThatThrownBy(() -> copy(encode(rows), patch)).hasMessageContaining("Cannot change row");
    patch.clear();
    patch.update(5);
    assertThatThrownBy(() -> copy(encode(rows), patch)).hasMessageContaining("1 updates");
  }

  private static Row row(int i) {
    return Row.of((long) i, "status " + i % 3, "note " + i);
  }

  private static MessageType schemaWith(String text, String replacement) {
    return MessageTypeParser.parseMessageType(SCHEMA.toString().replace(text, replacement));
  }

  private static MemoryFile encode(List<Row> rows) throws IOException {
    return TestFiles.byEncoder(SCHEMA, rows, SETTINGS, 1000);
  }

  private static ColumnarFileWriter writerTo(MemoryFile file) throws IOException {
    return new ColumnarFileWriter(file, SCHEMA, SETTINGS, TestFiles.CONF);
  }

  private void update(RowGroupPatch patch, int index, Row row) {
    row.addTo(patch.values(), -1);
    patch.update(index);
    rows.set(index, row);
  }

  private ColumnarFileWriter copy(MemoryFile file, RowGroupPatch patch) throws IOException {
    try (SourceFile source = TestFiles.source(file);
        ColumnarFileWriter writer = writerTo(output)) {
      writer.copy(source, 0, patch);
      writer.finish(Map.of());
      return writer;
    }
  }
}
