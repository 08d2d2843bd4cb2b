package io.hudisql.core.parquet;

import static io.hudisql.core.parquet.RandomRows.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Patches random files again and again, and holds each result to the same edits on a list. */
class PatchPropertyTest {
  private static final int STAMP = SCHEMA.getFieldIndex("stamp");
  private static final int ORIGIN = SCHEMA.getFieldIndex("origin");
  private static final int ID = SCHEMA.getFieldIndex("id");
  private static final int GENERATIONS = 4;
  private static final List<CompressionCodecName> CODECS =
      List.of(
          CompressionCodecName.ZSTD,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.GZIP);

  private Random random;
  private RandomRows generator;

  /** Set {@code -Dparquet.seeds} for a longer search. */
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("parquet.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void patchedFilesEqualNaiveRewrites(int seed) throws IOException {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    generator = new RandomRows(random);
    ParquetSettings settings =
        new ParquetSettings(
            CODECS.get(seed % CODECS.size()),
            oneOf(30_000, 100_000, 1 << 20),
            oneOf(300, 1500, 1 << 16),
            oneOf(17, 64, 150),
            random.nextInt(8) > 0);
    List<Row> rows = generator.rows(200 + random.nextInt(400));
    MemoryFile file =
        switch (seed % 3) {
          case 0 ->
              TestFiles.byParquetMr(
                  SCHEMA, rows, settings, ParquetProperties.WriterVersion.PARQUET_1_0);
          case 1 -> TestFiles.byEncoder(SCHEMA, rows, settings, oneOf(1, 50, 1000));
          default -> TestFiles.withoutIndexes(SCHEMA, rows, settings);
        };
    for (int generation = 0; generation < GENERATIONS; generation++) {
      MemoryFile patched = new MemoryFile();
      rows = patchFile(file, rows, patched, settings);
      FileJudge.check(patched, rows);
      checkFilteredRead(patched, rows);
      file = patched;
    }
  }

  private List<Row> patchFile(
      MemoryFile from, List<Row> oldRows, MemoryFile to, ParquetSettings settings)
      throws IOException {
    List<Row> rows = new ArrayList<>();
    try (SourceFile source = TestFiles.source(from);
        ColumnarFileWriter writer = new ColumnarFileWriter(to, SCHEMA, settings, TestFiles.CONF)) {
      assertThat(source.canBePatchedAs(SCHEMA, settings.codec())).isTrue();
      int firstRow = 0;
      for (int rowGroup = 0; rowGroup < source.rowGroupCount(); rowGroup++) {
        int endRow = firstRow + source.rowCount(rowGroup);
        int group = rowGroup;
        patchRandomly(
            oldRows.subList(firstRow, endRow),
            rows,
            patch -> {
              if (random.nextInt(3) == 0) {
                writer.reopen(source, group, patch);
              } else {
                writer.copy(source, group, patch);
              }
            });
        if (random.nextInt(3) == 0) {
          List<Row> inserted = generator.rows(oneOf(1, 5, 90));
          TestFiles.write(writer, SCHEMA, inserted, oneOf(1, 1000));
          rows.addAll(inserted);
        }
        firstRow = endRow;
      }
      assertThat(writer.rowCount()).isEqualTo(rows.size());
      writer.finish(Map.of());
      assertThat(writer.size()).isEqualTo(to.getLength());
    }
    return rows;
  }

  private interface PatchWriter {
    void write(RowGroupPatch patch) throws IOException;
  }

  /** Writes a patch, perhaps in parts, and adds what it should leave of the rows to the result. */
  private void patchRandomly(List<Row> oldRows, List<Row> result, PatchWriter writer)
      throws IOException {
    generator.reshape();
    int updatedPercent = oneOf(0, 30, 100, 100);
    List<Integer> fields =
        IntStream.range(0, SCHEMA.getFieldCount())
            .filter(field -> field != ORIGIN && random.nextInt(100) < updatedPercent)
            .boxed()
            .toList();
    List<Integer> differing = fields.stream().filter(field -> random.nextInt(3) > 0).toList();
    RowGroupPatch patch =
        new RowGroupPatch(
            new MessageType("updated", fields.stream().map(SCHEMA::getType).toList()));
    Binary constant = Binary.fromString("constant " + random.nextInt(3));
    boolean stamped = fields.contains(STAMP) && random.nextBoolean();
    if (stamped) {
      patch.values().setConstant(STAMP, constant.getBytes());
    }
    boolean replaced = random.nextBoolean();
    if (replaced) {
      patch.replaceAll("origin", constant.getBytes());
    }
    int deletesPerMille = oneOf(0, 0, 0, 0, 0, 5, 5, 100, 900, 1000);
    int updatesPerMille = oneOf(0, 5, 5, 30, 300, 1000);
    int cutsPerMille = oneOf(0, 0, 10);
    for (int i = 0; i < oldRows.size(); i++) {
      if (i > 0 && random.nextInt(1000) < cutsPerMille) {
        patch.cutBefore(i);
        writer.write(patch);
        patch.clear();
      }
      Row row = replaced ? oldRows.get(i).with(ORIGIN, List.of(constant)) : oldRows.get(i);
      if (random.nextInt(1000) < deletesPerMille) {
        patch.delete(i);
        continue;
      }
      if (random.nextInt(1000) < updatesPerMille) {
        row = scramble(row, differing);
        row = stamped ? row.with(STAMP, List.of(constant)) : row;
        new Row(fields.stream().map(row.fields()::get).toList())
            .addTo(patch.values(), stamped ? STAMP : -1);
        patch.update(i);
      }
      result.add(row);
    }
    writer.write(patch);
  }

  private Row scramble(Row row, List<Integer> fields) {
    Row scrambled = row;
    for (int field : fields) {
      if (random.nextInt(4) > 0) {
        scrambled = scrambled.with(field, generator.occurrences(SCHEMA.getType(field)));
      }
    }
    return scrambled;
  }

  private void checkFilteredRead(MemoryFile file, List<Row> rows) throws IOException {
    // Few pages hold the greatest id, so the reader must skip pages in every other column too.
    long greatest = rows.stream().mapToLong(PatchPropertyTest::idOf).max().orElse(0);
    assertThat(
            FileJudge.read(
                file, FilterCompat.get(FilterApi.eq(FilterApi.longColumn("id"), greatest))))
        .isEqualTo(rows.stream().filter(row -> idOf(row) == greatest).toList());
  }

  private static long idOf(Row row) {
    return (Long) row.fields().get(ID).get(0);
  }

  private int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
