package io.hudisql.spark.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Each record of a damaged text ends in one of the two tables, as it was written and with its line.
 */
class BadRecordsTest {
  private final TestDatabase database = new TestDatabase();
  private final List<String> good = new ArrayList<>();
  private final List<String> bad = new ArrayList<>();

  @BeforeEach
  void createTable() {
    database.sql("CREATE TABLE t (id INT, v STRING) USING hudi");
  }

  @Test
  void csv() throws IOException {
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      new Text(lineEnd)
          .other("A title\n\nid,v")
          .good("1,a", "1|a")
          .bad("x,a")
          .other("\n# a comment\n,")
          .bad("2,a,b")
          .bad("3")
          .other("# a \"comment")
          .bad("4,\"open")
          .good("5,\"b,\"", "5|b,")
          .bad("6,\"a\"b\"")
          .bad("y,\"two\nlines\"")
          .bad("7,Zoë")
          .other("id,v")
          .good("8,c", "8|c")
          .bad("9,\"never closed")
          .good("10,d", "10|d")
          .save();
    }

    assertLoads("CSV FORMAT_OPTIONS (comment = '#')");
  }

  @Test
  void json() throws IOException {
    new Text("\n")
        .bad("{\"id\": 1, \"v\":")
        .good("{\"id\": 2}", "2|NULL")
        .bad("not JSON")
        .bad("7")
        .other("")
        .bad("{\"id\": \"x\", \"v\": {\"a\": [{}]}}")
        .bad("{\"id\": 3, \"unknown\": 1}")
        .good("{\"id\": 4, \"v\": \"a\"}", "4|a")
        .bad("{\"id\": 5, \"v\": \"cut")
        .save();
    new Text("\r\n")
        .bad("// exported today")
        .other("[")
        .good("  {\"id\": 6},", "6|NULL")
        .bad("{\n  \"id\": 1.5,\n  \"v\": \"a\"\n}")
        .other(",")
        .bad("{\n  \"id\": 7 \"v\": [\n    {\"id\": 0}\n  ]\n},")
        .good("{\n  \"id\": 8\n},", "8|NULL")
        .good("{\"id\": 9}", "9|NULL")
        .other("]")
        .save();

    assertLoads("JSON");
  }

  @Test
  void linesAreCountedAcrossTasksAndBuffers() throws IOException {
    database.spark().conf().set("spark.sql.files.maxPartitionBytes", "100000");
    Random random = new Random(1);
    Text plain = new Text("\n").other("id,v");
    Text spanning = new Text("\n").other("id,v");
    for (int id = 0; id < 4000; id++) {
      String v = "v".repeat(1 + random.nextInt(120));
      if (random.nextInt(50) == 0) {
        plain.bad(id + "x," + v);
      } else {
        plain.good(id + "," + v, id + "|" + v);
      }
      // Cut at its line break, such a record would give a row of its own.
      String value = id < 2500 ? v : "a\n1," + v;
      spanning.good(id + ",\"" + value + "\"", id + "|" + value);
    }
    plain.save();
    spanning.save();

    assertLoads("CSV");
  }

  @Test
  void aFileThatHasNoRecordsToTellApartStillFails() throws IOException {
    Path file = database.folder().resolve("whole.csv");
    String copy = "COPY INTO t FROM '" + file + "' FILEFORMAT = CSV";
    Files.writeString(file, "id,v\n1,a\n", UTF_16);
    assertThat(database.error(copy + " COPY_OPTIONS (rejectsTable = 'r')"))
        .contains("whole.csv", "not UTF-8");
    Files.writeString(file, "id,w\n1,a\n");
    assertThat(database.error(copy))
        .contains("'w' is none of the columns")
        .doesNotContain("rejectsTable");
  }

  private void assertLoads(String format) {
    assertThat(
            database.rows(
                "COPY INTO t FROM '%s' FILEFORMAT = %s COPY_OPTIONS (rejectsTable = 'r')"
                    .formatted(database.folder(), format)))
        .containsExactly("%1$d|0|0|%1$d|%2$d".formatted(good.size(), bad.size()));
    assertThat(database.rows("SELECT * FROM t").stream().sorted())
        .isEqualTo(good.stream().sorted().toList());
    assertThat(
            database.rows(
                "SELECT file, line, record FROM r WHERE error LIKE '[HUDI_INVALID_INPUT] _%'"))
        .containsExactlyInAnyOrderElementsOf(bad);
  }

  /** A file in Latin-1, with what is to become of each of its records. */
  private final class Text {
    private final Path file;
    private final String lineEnd;
    private final StringBuilder text = new StringBuilder();
    private long line = 1;

    Text(String lineEnd) throws IOException {
      this.file = Files.createTempFile(database.folder(), "part", ".txt");
      this.lineEnd = lineEnd;
    }

    Text good(String record, String row) {
      good.add(row);
      return other(record);
    }

    Text bad(String record) {
      bad.add(
          "file:" + file + "|" + line + "|" + record.replace("\n", lineEnd).replace('ë', '\ufffd'));
      return other(record);
    }

    Text other(String lines) {
      text.append(lines).append('\n');
      line += lines.split("\n", -1).length;
      return this;
    }

    void save() throws IOException {
      Files.writeString(file, text.toString().replace("\n", lineEnd), ISO_8859_1);
    }
  }
}
