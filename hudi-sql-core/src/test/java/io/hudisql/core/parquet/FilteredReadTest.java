package io.hudisql.core.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads patched files with parquet-mr, through filters that aim at the ends of their pages. */
class FilteredReadTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m {
            required int64 id;
            required binary text;
            required binary label;
            repeated int64 numbers;
          }""");
  private static final List<Operators.BinaryColumn> TEXTS =
      List.of(FilterApi.binaryColumn("text"), FilterApi.binaryColumn("label"));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("parquet.seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyFilterGivesTheRowsThatPassIt(int seed) throws IOException {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    ParquetSettings settings =
        new ParquetSettings(
            CompressionCodecName.UNCOMPRESSED,
            1 << 20,
            200 + random.nextInt(400),
            10 + random.nextInt(30),
            random.nextBoolean());
    List<Row> rows = rows(150 + random.nextInt(50), random);
    MemoryFile file = TestFiles.byEncoder(SCHEMA, rows, settings, 64);
    for (int generation = 0; generation < 3; generation++) {
      int from = random.nextInt(rows.size());
      int until = from + random.nextInt(40);
      int percent = random.nextInt(30);
      file =
          without(
              file,
              rows,
              settings,
              row -> (row > from && row < until) || random.nextInt(100) < percent);
      FileJudge.check(file, rows);
      for (int last = 1; last < rows.size(); last++) {
        int first = random.nextInt(last);
        FilterPredicate filter =
            FilterApi.or(only(rows.get(first), random), only(rows.get(last), random));
        assertThat(FileJudge.read(file, FilterCompat.get(filter)))
            .as("%s", filter)
            .containsExactly(rows.get(first), rows.get(last));
      }
      try (SourceFile written = TestFiles.source(file)) {
        assertThat(written.tripsFilteredReads()).isFalse();
      }
    }
  }

  @Test
  void aPageCutToOneRowJoinsItsNeighbourAndKeepsItsIndex() throws IOException {
    ParquetSettings settings =
        new ParquetSettings(CompressionCodecName.UNCOMPRESSED, 1 << 20, 1 << 16, 20, true);
    List<Row> rows = rows(101, new Random(1));
    MemoryFile file =
        without(
            TestFiles.byEncoder(SCHEMA, rows, settings, 64),
            rows,
            settings,
            row -> row > 40 && row < 60);
    try (ParquetFileReader reader = FileJudge.open(file, FilterCompat.NOOP)) {
      for (ColumnChunkMetaData chunk : reader.getRowGroups().get(0).getColumns()) {
        assertThat(FileJudge.firstRows(reader.readOffsetIndex(chunk)))
            .containsExactly(0L, 20L, 40L, 61L);
        assertThat(reader.readColumnIndex(chunk)).isNotNull();
      }
    }
  }

  /** Every column rises with the id, so each of them can rule out pages. */
  private static List<Row> rows(int count, Random random) {
    List<Row> rows = new ArrayList<>();
    for (long id = 0; id < count; id++) {
      String prefix = Long.toString(1000 + id);
      rows.add(
          new Row(
              List.of(
                  List.of(id),
                  List.of(Binary.fromString(prefix + "t".repeat(random.nextInt(50)))),
                  List.of(Binary.fromString(prefix + "l".repeat(random.nextInt(30)))),
                  Collections.nCopies(random.nextInt(4), id))));
    }
    return rows;
  }

  /** A filter that only this row passes, on the id and on any of the other columns. */
  private static FilterPredicate only(Row row, Random random) {
    FilterPredicate filter =
        FilterApi.eq(FilterApi.longColumn("id"), (Long) row.fields().get(0).get(0));
    for (int i = 0; i < TEXTS.size(); i++) {
      if (random.nextBoolean()) {
        filter =
            FilterApi.and(
                filter, FilterApi.eq(TEXTS.get(i), (Binary) row.fields().get(i + 1).get(0)));
      }
    }
    return filter;
  }

  /** Deletes the rows at some positions, from the list too. */
  private static MemoryFile without(
      MemoryFile file, List<Row> rows, ParquetSettings settings, IntPredicate deleted)
      throws IOException {
    RowGroupPatch patch = new RowGroupPatch(new MessageType("none"));
    Iterator<Row> each = rows.iterator();
    for (int position = 0; each.hasNext(); position++) {
      each.next();
      if (deleted.test(position)) {
        patch.delete(position);
        each.remove();
      }
    }
    MemoryFile patched = new MemoryFile();
    try (SourceFile source = TestFiles.source(file);
        ColumnarFileWriter writer =
            new ColumnarFileWriter(patched, SCHEMA, settings, TestFiles.CONF)) {
      writer.copy(source, 0, patch);
      writer.finish(Map.of());
    }
    return patched;
  }
}
