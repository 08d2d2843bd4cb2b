package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** CSV, cut into cells by the library that Spark's reader uses. */
final class CsvFormat implements TextFormat {
  /** Marks the inferred columns of a file whose points may stand between thousands. */
  static final Metadata DECIMAL_COMMAS =
      new MetadataBuilder().putBoolean("decimalCommas", true).build();

  private static final long serialVersionUID = 1L;

  private final CsvDialect dialect;
  private final boolean infersTypes;

  CsvFormat(SourceOptions options) {
    dialect = new CsvDialect(options);
    infersTypes = options.flag("inferSchema", false);
  }

  @Override
  public Layout layout(String head, Reading reading, Set<Integer> givenByFolders) {
    return new CsvLayout(new CsvHead(head, dialect), dialect, reading, givenByFolders);
  }

  @Override
  public boolean mayGoOn(String line) {
    return StringUtils.countMatches(line, dialect.quote) % 2 == 1;
  }

  @Override
  public boolean namesColumns() {
    return dialect.hasHeader;
  }

  /**
   * As in Spark, columns are text unless types are asked for, and without a header are _c0, _c1...
   */
  @Override
  public StructType infer(TextFiles texts, List<InputFile> files, Reading known) {
    TextFile.Decoding decoding = texts.decoding;
    Map<String, StructField> all = new LinkedHashMap<>();
    for (List<StructField> found :
        FileTasks.map(
            texts.session, files, (file, conf) -> columnsOf(decoding.open(file, conf).head()))) {
      for (StructField column : found) {
        all.merge(
            column.name().toLowerCase(Locale.ROOT),
            column,
            (first, next) ->
                field(
                    first.name(),
                    wider(first.dataType(), next.dataType()),
                    (first.metadata().equals(DECIMAL_COMMAS) ? first : next).metadata()));
      }
    }
    all.replaceAll(
        (key, column) ->
            column.dataType() instanceof NullType
                ? field(column.name(), DataTypes.StringType, column.metadata())
                : column);
    return new StructType(all.values().toArray(new StructField[0]));
  }

  private List<StructField> columnsOf(String text) {
    CsvHead head = new CsvHead(text, dialect);
    List<StructField> columns = new ArrayList<>();
    CsvHead.Row header = head.likeliestHeader().orElse(null);
    if (header == null) {
      return columns;
    }
    List<String[]> rows = head.rows(header.settings, Integer.MAX_VALUE);
    int whole = text.length() < TextFile.HEAD_CHARS ? rows.size() : rows.size() - 1;
    List<String[]> data =
        rows.subList(Math.min(whole, dialect.hasHeader ? header.rowsAbove + 1 : 0), whole);
    Metadata mark = head.suggestsDecimalCommas(header.settings) ? DECIMAL_COMMAS : Metadata.empty();
    for (int i = 0; i < header.names.size(); i++) {
      int cell = i;
      String name = dialect.hasHeader ? header.names.get(i) : "_c" + i;
      DataType type =
          data.stream()
              .filter(row -> cell < row.length && !dialect.isNull(row[cell]))
              .map(row -> infersTypes ? typeOf(row[cell].trim()) : DataTypes.StringType)
              .reduce(DataTypes.NullType, CsvFormat::wider);
      if (!name.isEmpty()) {
        columns.add(field(name, type, mark));
      }
    }
    return columns;
  }

  private static StructField field(String name, DataType type, Metadata mark) {
    return DataTypes.createStructField(name, type, true, mark);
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
