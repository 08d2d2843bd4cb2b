package io.hudisql.spark.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.internal.SessionState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files as people save them load the same rows, or fail with the file and the cause. */
class SavedFilesTest {
  private static final String HEADER = "id,full_name,price,day\n";
  private static final String ROWS =
      "1,\"Zoë \"\"Z\"\", Jr\",1234.50,2024-01-31\n2,Bo,,2024-02-13\n";
  private static final String CSV = HEADER + ROWS;
  private static final String FIRST =
      "{\"id\": 1, \"full_name\": \"Zoë \\\"Z\\\", Jr\", \"price\": 1234.5, \"day\": \"2024-01-31\"}";
  private static final String SECOND =
      "{\"id\": 2, \"full_name\": \"Bo\", \"day\": \"2024-02-13\"}";
  private static final String JSON = FIRST + "\n" + SECOND + "\n";
  private static final List<String> EXPECTED =
      List.of("1|Zoë \"Z\", Jr|1234.50|2024-01-31", "2|Bo|NULL|2024-02-13");

  private final TestDatabase database = new TestDatabase();

  @BeforeEach
  void createTable() {
    database.sql(
        "CREATE TABLE t (id INT NOT NULL, full_name STRING, price DECIMAL(9,2), day DATE, form STRING) USING hudi");
  }

  @Test
  void aQueryOfFilesTakesParametersAsText() throws IOException {
    Path file = Files.writeString(database.folder().resolve("it's ${a} [1] *.csv"), "ID\n1\n2\n");
    Object[] values = {
      "t", "') --", database.folder().toString(), "2", file.getFileName().toString()
    };
    database
        .spark()
        .sql(
            "COPY INTO IDENTIFIER(?) FROM (SELECT id, ? AS form FROM ? WHERE id = ?) FILEFORMAT = CSV FILES = (?)",
            values);

    assertThat(database.rows("SELECT id, form FROM t")).containsExactly("2|') --");
  }

  @Test
  void aFileThatComesAfterTheColumnsWereChosenWaits() throws Exception {
    Files.writeString(database.folder().resolve("a.json"), "{\"id\": 1}");
    String copy =
        "COPY INTO t FROM '%s' FILEFORMAT = JSON COPY_OPTIONS (mergeSchema = true, rejectsTable = 'r')"
            .formatted(database.folder());
    SessionState state = database.spark().sessionState();
    QueryExecution analysed =
        state.executePlan(state.sqlParser().parsePlan(copy), CommandExecutionMode.ALL());
    analysed.assertAnalyzed();
    Files.writeString(database.folder().resolve("b.json"), "{\"id\": 2, \"late\": true}");
    analysed.commandExecuted();
    assertThat(database.rows("SELECT id FROM t")).containsExactly("1");

    database.sql(copy);
    assertThat(database.rows("SELECT id, late FROM t")).containsExactly("1|NULL", "2|true");
  }

  @Test
  void jsonHasTheColumnsThatSparkInfers() throws IOException {
    Path file =
        Files.writeString(
            database.folder().resolve("a.json"),
            """
        {"n": 1, "d": 1, "big": 9223372036854775808, "b": true, "mixed": 1, "B2": null, "none": null, "l": [], "s": {"z": [{"y": 1}]}}
        {"n": "", "d": 0.5, "big": 1, "b": null, "mixed": false, "B2": [1], "hollow": [{}], "s": {"z": [{"x": "a"}], "a": {}}}
        """);
    database.sql("CREATE TABLE types (name STRING) USING hudi");
    database.sql(
        "INSERT INTO types SELECT DISTINCT typeof(struct(*)) FROM read_new('json', map('path', '%s'))"
            .formatted(file));

    assertThat(database.rows("SELECT * FROM types"))
        .containsExactly(database.spark().read().json(file.toString()).schema().catalogString());
  }

  @Test
  void formsOfCsvLoadAlike() throws IOException {
    Map<String, String> forms = new HashMap<>();
    forms.put("clean", CSV);
    forms.put("mark", "\ufeff" + CSV);
    forms.put("crlf", CSV.replace("\n", "\r\n"));
    forms.put("cr", CSV.replace("\n", "\r"));
    forms.put("mixed", HEADER.replace("\n", "\r\n") + ROWS);
    forms.put("unended", CSV.strip());
    forms.put("case", "ID, Full Name ,PRICE,Day\n" + ROWS);
    forms.put("empty", "\n" + HEADER + ",,,\n\n" + ROWS + " \n,,,\n");
    forms.put("title", "Prices,,,\nexported today, by day\n\n" + CSV);
    forms.put("joined", "Prices, in euros, by day, for 2024\n" + CSV + "\ufeff" + HEADER);
    String spaced =
        "id, full_name, price, day\n1, \"Zoë \"\"Z\"\", Jr\", 1.23450E+03, 2024-01-31\n2, Bo, , 2024-02-13\n";
    forms.put("spaced", spaced);
    forms.put("spaced-crlf", ("Prices\n \n\n" + spaced).replace("\n", "\r\n"));
    forms.put("spaced-quoted", spaced.replace("id, full_name", "\"id\", \"full_name\""));
    forms.put(
        "aligned",
        "id | full_name       | price  | day\n1  | \"Zoë \"\"Z\"\", Jr\" | 1234.5 | 2024-01-31\n2  | Bo              |        | 2024-02-13\n");
    forms.put("quoting-title", "Report, \"big\" sale\n" + CSV);
    forms.put("padded", CSV.replace("\n", ",,\n"));
    forms.put("backslash", CSV.replace("\"\"Z\"\"", "\\\"Z\\\""));
    forms.put(
        "german",
        "sep=;\r\nid;full_name;price;day\r\n1;\"Zoë \"\"Z\"\", Jr\";1.234,5;31.01.2024\r\n2;Bo;;13.02.2024\r\n");
    forms.put(
        "tabs",
        "day\tprice\tid\tfull_name\n1/31/2024\t1,234.50\t1\tZoë \"Z\", Jr\n13 Feb 2024\t\t2\tBo\n");
    forms.put(
        "quoted",
        "\"id\",\"full_name\",\"price\",\"day\"\r\n\"1\",\"Zoë \"\"Z\"\", Jr\",\"1234.5\",\"2024-01-31\"\r\n\"2\",\"Bo\",\"\",\"2024-02-13\"\r\n");

    assertLoadAlike("CSV", forms);
  }

  @Test
  void spacesBelongToValuesUnlessTheyFollowEverySeparator() throws IOException {
    String copy = "COPY INTO t FROM '%s' FILEFORMAT = CSV FORMAT_OPTIONS (%s)";
    database.sql(copy.formatted(write("a", "id,full_name\n1, Al\n"), "header = true"));
    database.sql(
        copy.formatted(write("b", "id, full_name\n2, Bo\n"), "ignoreLeadingWhiteSpace = false"));
    database.sql(copy.formatted(write("c", "3, \"Cy, Jr\", 1, 2024-01-31, c\n"), "header = false"));
    database.sql(
        "INSERT INTO t (id, full_name) SELECT int(id), `full name` FROM read_new('csv', map('path', '"
            + write("d", "id, \"full name\"\n4, \"Di, Sr\"\n5, \"Ed, Jr\"\n")
            + "'))");

    assertThat(database.rows("SELECT id, full_name FROM t"))
        .containsExactly("1| Al", "2| Bo", "3|Cy, Jr", "4|Di, Sr", "5|Ed, Jr");
  }

  @Test
  void formsOfJsonLoadAlike() throws IOException {
    assertLoadAlike(
        "JSON",
        Map.of(
            "clean", JSON,
            "mark", "\ufeff" + JSON,
            "crlf", "\r\n" + JSON.replace("\n", "\r\n\r\n"),
            "array", "[" + FIRST + ",\n" + SECOND + "]",
            "pretty", JSON.replace(", \"", ",\n  \""),
            "case", FIRST.replace("\"id\"", "\"ID\"") + SECOND.replace("full_name", "Full_Name"),
            "text", JSON.replace("1234.5", "\"1234,50\"").replace("2024-01-31", "31.01.2024")));
  }

  @Test
  void whatCannotBeReadRightlyIsNamed() throws IOException {
    assertRefused(
        "CSV", CSV.replace("2024-02-13", "01/02/2024"), "line 3", "'01/02/2024'", "dateFormat");
    assertRefused("CSV", "id;price\n1;1.234\n", "'1.234'", "decimalSeparator");
    assertRefused("CSV", HEADER + "1,Al,1,5,2024-01-31\n", "line 2");
    assertRefused("CSV", "id,full_name,form\n1,Smith, John,\n", "4 values for 3 columns");
    assertRefused("CSV", "id\tprice\n1\t9,90\n2\t12.500\n", "'12.500'", "decimalSeparator");
    assertRefused("CSV", "id,full_name\n1,\"C:\\\\dir, x\"\n", "'escape'");
    assertRefused("CSV", "id,full_name\n,Al\n", "id is NOT NULL");
    assertRefused("CSV", ",id\n0,1\n", "without a name");
    assertRefused("CSV", HEADER + "1,Al\n", "2 values for 4 columns");
    assertRefused("CSV", "id,full_name\n1,\"Al\n2,Bo\n", "does not end");
    assertRefused("CSV", "id,full_name\n1,\"Al \"Z\" Jr\"\n", "quote that is not escaped");
    assertRefused("CSV", "id,nme\n1,Al\n", "'nme' is none of the columns");
    assertRefused("CSV", "id,ID\n1,2\n", "column id twice");
    assertRefused("CSV", ROWS, "no header", "'header'");
    assertRefused("JSON", "Prices\n" + JSON, "Prices");
    assertRefused("JSON", JSON + "{\"id\": 3", "line 3");
    assertRefused("JSON", "{\"id\": 1.5}", "'1.5' does not fit INT");
    assertRefused("JSON", "{\"rows\": [" + FIRST + "]}", "'rows' is none of the columns");
    assertThat(database.rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void optionsSettleWhatIsUnclear() throws IOException {
    Path file = write("day=2024-01-31/form=a", "\"Big\" sale\n,id,price\n0,1,\"1,234\"\n");
    Files.writeString(file.resolveSibling("rows.tmp"), CSV);
    database.sql(
        "COPY INTO t FROM '"
            + file.getParent()
            + "' FILEFORMAT = CSV FORMAT_OPTIONS "
            + "(skipRows = 1, ignoreUnknownColumns = true, decimalSeparator = '.', dateFormat = 'd/M/y')");

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|NULL|1234.00|2024-01-31|a");
  }

  @Test
  void otherEncodingsMustBeNamed() throws IOException {
    for (java.nio.charset.Charset encoding : List.of(ISO_8859_1, UTF_16)) {
      Path file = Files.write(database.folder().resolve(encoding + ".csv"), CSV.getBytes(encoding));
      String copy = "COPY INTO t FROM '" + file + "' FILEFORMAT = CSV";

      assertThat(database.error(copy)).contains(file.toString(), "not UTF-8", "'encoding'");
      database.sql(copy + " FORMAT_OPTIONS ('encoding' = '" + encoding + "')");
      assertThat(database.rows("SELECT DISTINCT id, full_name, price, day FROM t"))
          .isEqualTo(EXPECTED);
    }
  }

  @Test
  void largeFilesAreSplitWithoutLosingOrRepeatingARow() throws IOException {
    database.sql("SET spark.sql.files.maxPartitionBytes = 70000");
    int count = 20_000;
    Function<String, String> lines =
        form -> IntStream.range(0, count).mapToObj(form::formatted).collect(Collectors.joining());
    write("form=lines", "id,full_name\n" + lines.apply("%d,é\r\n"));
    write("form=spanning", "id,full_name\n" + lines.apply("%d,\"a\r\nb\"\n"));
    Path packed =
        Files.createDirectories(database.folder().resolve("form=packed")).resolve("rows.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write(("id,full_name\n" + lines.apply("%1$d,%1$5x\n")).getBytes(UTF_8));
    }
    database.sql("COPY INTO t FROM '" + database.folder() + "' FILEFORMAT = CSV");
    database.sql(
        "COPY INTO t FROM '"
            + write("_json", lines.apply("{\"id\": %d, \"form\": \"json\"}\n"))
            + "' FILEFORMAT = JSON");

    assertThat(
            database.rows(
                "SELECT form, count(*), count(DISTINCT id), max(length(full_name)) FROM t GROUP BY form"))
        .containsExactly(
            "json|20000|20000|NULL",
            "lines|20000|20000|1",
            "packed|20000|20000|5",
            "spanning|20000|20000|4");
    assertRefused(
        "CSV",
        "id,full_name\n" + lines.apply("%d,abcd\n") + "1,\"" + lines.apply("%d,x\n") + "\"\n",
        "multiLine");
  }

  @Test
  void readNewFindsTheColumnsBelowATitle() throws IOException {
    Path file = write("in", "Prices;\n\nid;full_name\n007;Al, Jr\n");
    database.sql(
        "INSERT INTO t (id, form, full_name) SELECT 1, id, full_name FROM read_new('csv', map('path', '"
            + file
            + "', 'inferSchema', 'true'))");

    assertThat(database.rows("SELECT form, full_name FROM t")).containsExactly("007|Al, Jr");
  }

  @Test
  void blankRowsTellAHeaderFromAValue() throws IOException {
    String insert =
        "INSERT INTO t (id, full_name) SELECT 1, full_name FROM read_new('csv', map('path', '%s'))";
    database.sql(insert.formatted(write("blank", "Prices\nid;full_name\n;\n;\n")));
    database.sql(insert.formatted(write("padded", "Prices;\nid;full_name\n")));
    database.sql(insert.formatted(write("value", "full_name\nAl;Bo\n")));

    assertThat(database.rows("SELECT full_name FROM t")).containsExactly("Al;Bo");
  }

  private void assertLoadAlike(String format, Map<String, String> forms) throws IOException {
    for (Map.Entry<String, String> form : forms.entrySet()) {
      write("form=" + form.getKey(), form.getValue());
    }
    database.sql("COPY INTO t FROM '" + database.folder() + "' FILEFORMAT = " + format);

    assertThat(database.rows("SELECT form, id, full_name, price, day FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            forms.keySet().stream()
                .flatMap(form -> EXPECTED.stream().map(row -> form + "|" + row))
                .toList());
  }

  private void assertRefused(String format, String content, String... causes) throws IOException {
    Path file = write("_refused", content);
    assertThat(database.error("COPY INTO t FROM '" + file + "' FILEFORMAT = " + format))
        .contains("HUDI_INVALID_INPUT", file.toString())
        .contains(causes);
  }

  private Path write(String folder, String content) throws IOException {
    return Files.writeString(
        Files.createDirectories(database.folder().resolve(folder)).resolve("rows"), content);
  }
}
