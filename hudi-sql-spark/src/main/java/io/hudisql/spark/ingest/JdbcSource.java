package io.hudisql.spark.ingest;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.xxhash64;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.schema.FieldPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The rows of a database's table past the high mark of a rising column, read by Spark's source. */
final class JdbcSource implements Source {
  /** Each commit repeats the hashes of the rows at the mark, so they must be few. */
  private static final int MAX_TIES = 200;

  /** The settings of a URL that decide which table a name means. */
  private static final String PLACES =
      "(current)?(database|db|schema|instance|server|host|port|catalog|search_?path|options)\\w*=";

  private final SparkSession session;

  private final Dataset<Row> rows;
  private final StructField rising;
  private final Column column;
  private final String name;
  private final String database;
  private final long maxRows;
  private final Optional<String> startingValue;
  private final boolean fromStreamer;

  JdbcSource(SparkSession session, SourceOptions options) {
    String wanted = options.require("column");
    String url = options.require("url");
    Optional<String> givenName = options.take("name");
    maxRows = options.limit("maxRows");
    startingValue = options.take("startAfterValue");
    fromStreamer = options.flag(SourceOptions.FROM_STREAMER, false);
    this.session = session;

    Map<String, String> forSpark = options.rest();
    String table = forSpark.getOrDefault("dbtable", "(").trim();
    if (table.contains("(") && !givenName.isPresent()) {
      throw options.invalid(
          "a query needs the option 'name', so that its position outlives a change of its text");
    }
    // Without this, PostgreSQL's driver holds the whole result in memory.
    forSpark.putIfAbsent("fetchsize", "10000");
    rows = session.read().format("jdbc").options(forSpark).option("url", url).load();

    int index = FieldPath.indexOf(rows.schema(), wanted);
    if (index < 0) {
      throw options.invalid(
          "there is no column " + wanted + " among " + Arrays.toString(rows.columns()));
    }
    rising = rows.schema().fields()[index];
    if (!(isTime()
        || rising.dataType() instanceof IntegralType
        || rising.dataType() instanceof DecimalType)) {
      throw options.invalid(
          "the rising column must be a whole number, a decimal, a date or a timestamp");
    }
    column = columnNamed(rising.name());
    name = givenName.orElse(("jdbc:" + table + "." + rising.name()).toLowerCase(Locale.ROOT));
    database = DigestUtils.sha256Hex(address(url)).substring(0, 16);
  }

  /** The URL without its credentials and most of its settings. */
  private static String address(String url) {
    return url.replaceAll("(?i)[?&;](?!" + PLACES + ")[^?&;]*", "")
        .replaceFirst("(//|thin:)[^@]*@", "$1");
  }

  @Override
  public StructType schema() {
    return rows.schema();
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    Optional<Position> position = intake.position(name, Position.Kind.JDBC);
    Dataset<Row> unread = position.isPresent() ? after(position.get(), intake) : afterStart(intake);
    Dataset<Row> candidates = unread.select(column);
    // NULL sorts first, so a cap hides none.
    Row found =
        (maxRows < Integer.MAX_VALUE ? candidates.orderBy(column).limit((int) maxRows) : candidates)
            .agg(max(column), count(lit(1)).minus(count(column)))
            .first();
    if (found.getLong(1) > 0) {
      throw ErrorClass.HUDI_INVALID_INPUT.with(
          name, "rows with NULL in " + rising.name() + " would never be read");
    }
    if (found.isNullAt(0)) {
      return Optional.empty();
    }

    Expression high = Exprs.cast(Exprs.literal(found.get(0)), rising.dataType(), "UTC", true);
    String at =
        Exprs.cast(high, DataTypes.StringType, "UTC", true).eval(InternalRow.empty()).toString();
    at += rising.dataType().equals(DataTypes.TimestampType) ? "Z" : "";
    HighMark mark = mark(at);
    List<Long> ties =
        rowsAt(mark).select(rowHash()).takeAsList(MAX_TIES + 1).stream()
            .map(row -> row.getLong(0))
            .sorted()
            .collect(Collectors.toList());

    Position next = new Position(Position.Kind.JDBC, at).with("database", database);
    Column isTaken = mark.isAt();
    if (ties.size() <= MAX_TIES) {
      next.with("count", ties.size()).with("ties", ties).with("columns", columnsHash());
      isTaken = isTaken.and(rowHash().isInCollection(ties));
    } else {
      next.with("count", rowsAt(mark).count());
    }
    intake.move(name, next);
    return Optional.of(
        Plans.of(unread.where(mark.roughlyUpTo()).where(mark.isBelow().or(isTaken))));
  }

  /** More rows may have come with the very value of the mark. */
  private Dataset<Row> after(Position position, Intake intake) {
    if (!position.get("database").asText().equals(database)) {
      throw intake.changed(
          name,
          "its url names another database. Give this source a 'name' of its own or, if the database has moved, "
              + "RESET POSITION and set 'startAfterValue' to '"
              + position.at()
              + "'");
    }
    HighMark mark = mark(position.at());
    boolean tiesAreKnown = position.get("columns").asText().equals(columnsHash());
    // With a time, a row that differs is a new state. With an id, only a further row is new.
    if (!(tiesAreKnown && isTime()) && rowsAt(mark).count() <= position.get("count").asLong()) {
      return from(mark, lit(false));
    }
    if (!tiesAreKnown) {
      throw intake.changed(
          name,
          "more rows have come with "
              + rising.name()
              + " = "
              + position.at()
              + ", and cannot be told from the "
              + position.get("count")
              + " that were read. Use a finer column, or a 'query' that leaves out its latest value");
    }
    List<Long> ties = new ArrayList<>();
    position.get("ties").forEach(hash -> ties.add(hash.asLong()));
    return from(mark, functions.not(rowHash().isInCollection(ties)));
  }

  private Dataset<Row> afterStart(Intake intake) {
    Optional<String> start =
        fromStreamer ? Optional.of(intake.streamerCheckpoint()) : startingValue;
    return start.map(text -> from(mark(text), lit(false))).orElse(rows);
  }

  /** The rows above the mark, those at it that are new, and those with NULL. */
  private Dataset<Row> from(HighMark mark, Column isNewAtMark) {
    return rows.where(mark.roughlyFrom().or(column.isNull()))
        .where(mark.isAbove().or(mark.isAt().and(isNewAtMark)).or(column.isNull()));
  }

  private Dataset<Row> rowsAt(HighMark mark) {
    return rows.where(mark.roughlyFrom().and(mark.roughlyUpTo()).and(mark.isAt()));
  }

  private HighMark mark(String text) {
    return new HighMark(session, column, rising, text);
  }

  /** JSON tells which of the values are NULL, and Spark's hash does not. */
  private Column rowHash() {
    Column[] all =
        Arrays.stream(rows.columns()).map(JdbcSource::columnNamed).toArray(Column[]::new);
    return xxhash64(
        functions.to_json(functions.struct(all), Collections.singletonMap("timeZone", "UTC")));
  }

  private String columnsHash() {
    return Integer.toString(rows.schema().catalogString().hashCode());
  }

  private boolean isTime() {
    return rising.dataType() instanceof DatetimeType;
  }

  private static Column columnNamed(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }
}
