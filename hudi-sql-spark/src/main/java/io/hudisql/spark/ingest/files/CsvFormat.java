package io.hudisql.spark.ingest.files;

import com.univocity.parsers.csv.CsvParserSettings;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** CSV, cut into cells by the library that Spark's reader uses. */
final class CsvFormat implements TextFormat {
  private static final long serialVersionUID = 1L;

  private static final int ROWS_JUDGED = 200;

  private final CsvDialect dialect;
  private final int skippedRows;
  private final boolean hasHeader;
  private final boolean infersTypes;

  CsvFormat(SourceOptions options) {
    dialect = new CsvDialect(options);
    String skipped = options.take("skipRows").orElse("0").trim();
    if (!skipped.matches("\\d{1,3}")) {
      throw options.invalid("'skipRows' must be from 0 to 999");
    }
    skippedRows = Integer.parseInt(skipped);
    hasHeader = options.flag("header", true);
    infersTypes = options.flag("inferSchema", false);
  }

  @Override
  public Layout layout(String wholeHead, Reading reading, Set<Integer> givenByFolders) {
    String head = withoutSkippedRows(wholeHead);
    FieldNames names = reading.namesOf(reading.declared());
    Optional<CsvHeader> header =
        hasHeader ? CsvHeader.find(head, dialect, name -> names.find(name) >= 0) : Optional.empty();
    if (hasHeader && !header.isPresent() && !head.matches("[\\s,;]*")) {
      throw new Misfit(
          "no header with any of the columns "
              + Arrays.toString(reading.declared().fieldNames())
              + " was found. It begins "
              + Misfit.quoted(head.trim().split("[\r\n]", 2)[0])
              + ". For another separator set 'sep'; for a title, 'skipRows'; for a file in the columns' order, set 'header' to false");
    }

    int[] columns =
        header.isPresent()
            ? names.requireAll(header.get().names)
            : IntStream.range(0, reading.declared().length())
                .filter(index -> !givenByFolders.contains(index))
                .toArray();
    CsvParserSettings settings =
        header.map(found -> found.settings).orElseGet(() -> forWidth(head, columns.length));
    boolean hasDecimalCommas =
        settings.getFormat().getDelimiterString().equals(";")
            || CsvDialect.records(head, settings, ROWS_JUDGED).stream()
                .flatMap(Arrays::stream)
                .anyMatch(NumberText::hasDecimalComma);
    return new Layout() {
      @Override
      public boolean hasRecordPerLine() {
        List<String[]> records = CsvDialect.records(head, settings, Integer.MAX_VALUE);
        return records.stream()
            .flatMap(Arrays::stream)
            .noneMatch(cell -> cell != null && cell.contains("\n"));
      }

      @Override
      public Records open(Reader text, boolean fromTop, @Nullable Object[] startingRow)
          throws IOException {
        org.apache.commons.io.IOUtils.skipFully(
            text, fromTop ? wholeHead.length() - head.length() : 0);
        return new CsvRecords(
            text,
            settings,
            dialect,
            fromTop ? header.map(found -> found.records).orElse(0) : 0,
            header.map(found -> found.names).orElse(Collections.emptyList()),
            columns,
            reading,
            hasDecimalCommas ? reading.values().distrustingPoints() : reading.values(),
            startingRow);
      }
    };
  }

  private String withoutSkippedRows(String head) {
    String[] parts = head.split("\r\n?|\n", skippedRows + 1);
    return parts.length > skippedRows ? parts[skippedRows] : "";
  }

  /** By the separator that gives the first row so many cells. */
  private CsvParserSettings forWidth(String head, int width) {
    List<CsvParserSettings> fitting =
        dialect.separators().stream()
            .map(separator -> withoutHeader(head, separator))
            .filter(
                settings ->
                    CsvDialect.records(head, settings, 1).stream()
                        .anyMatch(cells -> cells.length == width))
            .collect(Collectors.toList());
    if (width > 1 && fitting.size() > 1) {
      throw CsvDialect.unclearSeparator();
    }
    return fitting.isEmpty() ? withoutHeader(head, dialect.separators().get(0)) : fitting.get(0);
  }

  /** With no header to show the spacing, all of the first rows must have it. */
  private CsvParserSettings withoutHeader(String head, String separator) {
    return dialect.settings(
        head,
        separator,
        dialect.candidates(head, separator, CsvHeader.ROWS_SEARCHED).stream()
            .map(row -> row.spacing)
            .min(Comparator.naturalOrder())
            .orElse(CsvSpacing.NONE));
  }

  @Override
  public boolean namesColumns() {
    return hasHeader;
  }

  /**
   * As in Spark, columns are text unless types are asked for, and without a header are _c0, _c1...
   */
  @Override
  public StructType infer(SparkSession session, List<InputFile> files, TextFile.Decoding decoding) {
    Map<String, DataType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> order = new ArrayList<>();
    for (StructType found :
        FileTasks.map(
            session, files, (file, conf) -> columnsOf(decoding.open(file, conf).head()))) {
      for (StructField column : found.fields()) {
        if (!types.containsKey(column.name())) {
          order.add(column.name());
        }
        types.merge(column.name(), column.dataType(), CsvFormat::wider);
      }
    }
    return new StructType(
        order.stream()
            .map(
                name ->
                    DataTypes.createStructField(
                        name,
                        types.get(name) instanceof NullType
                            ? DataTypes.StringType
                            : types.get(name),
                        true))
            .toArray(StructField[]::new));
  }

  private StructType columnsOf(String wholeHead) {
    String head = withoutSkippedRows(wholeHead);
    StructType columns = new StructType();
    Optional<CsvHeader> header = CsvHeader.guess(head, dialect);
    if (!header.isPresent()) {
      return columns;
    }
    List<String[]> rows = CsvDialect.records(head, header.get().settings, Integer.MAX_VALUE);
    int whole = wholeHead.length() < TextFile.HEAD_CHARS ? rows.size() : rows.size() - 1;
    List<String[]> data =
        rows.subList(Math.min(whole, hasHeader ? header.get().records : 0), whole);
    for (int i = 0; i < header.get().names.size(); i++) {
      int cell = i;
      String name = hasHeader ? header.get().names.get(i) : "_c" + i;
      DataType type =
          data.stream()
              .filter(row -> cell < row.length && !dialect.isNull(row[cell]))
              .map(row -> infersTypes ? typeOf(row[cell].trim()) : DataTypes.StringType)
              .reduce(DataTypes.NullType, CsvFormat::wider);
      columns = name.isEmpty() ? columns : columns.add(name, type);
    }
    return columns;
  }

  /** A number with a leading zero is a code, and stays text. */
  private static DataType typeOf(String text) {
    if (text.matches("[+-]?(0|[1-9]\\d*)")) {
      return text.length() <= 18 ? DataTypes.LongType : DataTypes.StringType;
    }
    if (text.matches("[+-]?(0|[1-9]\\d*)?[.,]\\d+([eE][+-]?\\d+)?")) {
      return DataTypes.DoubleType;
    }
    if (text.matches("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d.*)?")) {
      return text.contains(":") ? DataTypes.TimestampType : DataTypes.DateType;
    }
    return text.matches("(?i)true|false") ? DataTypes.BooleanType : DataTypes.StringType;
  }

  private static DataType wider(DataType one, DataType other) {
    return Scala.optional(TypeCoercion.findTightestCommonType().apply(one, other))
        .orElse(DataTypes.StringType);
  }
}
