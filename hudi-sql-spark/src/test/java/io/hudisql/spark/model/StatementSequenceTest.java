package io.hudisql.spark.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs a random sequence of writes for each seed, table shape and table type.
 *
 * <p>For a soak, give the long test {@code hudisql.model.seed} (the first), {@code
 * hudisql.model.seeds} (how many) and {@code hudisql.model.steps}. A run's title reads {@code
 * GLOBAL mor seed 1}, and {@code hudisql.model.only} keeps those that hold a pattern.
 */
class StatementSequenceTest {
  private static final Pattern WANTED =
      Pattern.compile(System.getProperty("hudisql.model.only", ""));

  @TestFactory
  List<DynamicTest> tableAgreesWithTheModel() {
    return sequences(1, 1, 8);
  }

  @Tag("long")
  @TestFactory
  List<DynamicTest> withMoreSeedsAndSteps() {
    return sequences(
        Long.getLong("hudisql.model.seed", 2),
        Integer.getInteger("hudisql.model.seeds", 1),
        Integer.getInteger("hudisql.model.steps", 20));
  }

  private static List<DynamicTest> sequences(long firstSeed, int seeds, int steps) {
    List<DynamicTest> tests = new ArrayList<>();
    for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
      for (TableShape shape : TableShape.values()) {
        for (TableType type : TableType.values()) {
          String title = shape + " " + type + " seed " + seed;
          if (WANTED.matcher(title).find()) {
            tests.add(dynamicTest(title, () -> runSequence(title, shape, type, steps)));
          }
        }
      }
    }
    assertThat(tests).as("runs that match '%s'", WANTED).isNotEmpty();
    return tests;
  }

  /** Without this, the sequences could pass and never cross a file, row group or page. */
  @OnBothTableTypes
  void loadSpansFilesRowGroupsAndPages(TableType type) throws IOException {
    SequenceRun run = new SequenceRun("The load", TableShape.KEYED, type);
    run.check(new RandomStatements(TableShape.KEYED, 1).load());

    List<Path> files = run.folder().baseFiles();
    int rowGroups = 0;
    int mostPages = 0;
    for (Path file : files) {
      try (ParquetFileReader reader = open(file)) {
        rowGroups += reader.getRowGroups().size();
        for (ColumnChunkMetaData chunk : reader.getRowGroups().get(0).getColumns()) {
          mostPages = Math.max(mostPages, reader.readOffsetIndex(chunk).getPageCount());
        }
      }
    }

    assertThat(files).hasSizeGreaterThan(1);
    assertThat(rowGroups).as("row groups").isGreaterThan(files.size());
    assertThat(mostPages).as("pages in one chunk").isGreaterThan(1);
  }

  private static void runSequence(String title, TableShape shape, TableType type, int steps) {
    // Seeding by title gives every run statements of its own, whichever others are filtered out.
    RandomStatements statements = new RandomStatements(shape, title.hashCode());
    SequenceRun run = new SequenceRun(title, shape, type);
    run.check(statements.load());
    for (int step = 0; step < steps; step++) {
      run.check(statements.next(run.stored()));
    }
    run.checkReadWhere(statements.condition());
    run.checkStockHudiReadsIt();
  }

  private static ParquetFileReader open(Path file) throws IOException {
    return ParquetFileReader.open(
        HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()));
  }
}
