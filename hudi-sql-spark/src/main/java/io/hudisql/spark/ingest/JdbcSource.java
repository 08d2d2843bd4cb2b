package io.hudisql.spark.ingest;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;

import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** The rows of a database's table past the high mark of a rising column, read by Spark's source. */
public final class JdbcSource implements Source {
  private static final int OVERLAP_ROWS = 10_000;

  /** The driver holds their hashes. */
  private static final int MOST_OVERLAP_ROWS = 1_000_000;

  /** Spark would hand these to the database's driver, which ignores what it does not know. */
  private static final String NEAR_MISSES =
      "max_?(rows?|files|bytes|records|commits|offsets)(PerTrigger)?|start.*|overlap.*|mergeSchema";

  /** The settings of a URL that decide which table a name means. */
  private static final String PLACES =
      "(current)?(database|db|schema|instance|server|host|port|catalog|search_?path|options)\\w*=";

  private final SparkSession session;
  private final JdbcTable table;
  private final String name;
  private final String database;
  private final long maxRows;
  private final int overlapRows;
  private final Optional<String> startingValue;
  private final boolean fromStreamer;

  public JdbcSource(SparkSession session, SourceOptions options) {
    String wanted = options.require("column");
    String url = options.require("url");
    Optional<String> givenName = options.take("name");
    maxRows = options.limit("maxRows");
    long overlap = options.limit("overlapRows");
    if (overlap != Long.MAX_VALUE && overlap > MOST_OVERLAP_ROWS) {
      throw options.invalid("'overlapRows' can be at most " + MOST_OVERLAP_ROWS);
    }
    overlapRows = overlap == Long.MAX_VALUE ? OVERLAP_ROWS : (int) overlap;
    options.atMostOneOf("startAfterValue", SourceOptions.FROM_STREAMER);
    startingValue = options.take("startAfterValue");
    fromStreamer = options.flag(SourceOptions.FROM_STREAMER, false);
    this.session = session;

    Set<String> unknown = options.matching(NEAR_MISSES).keySet();
    if (!unknown.isEmpty()) {
      throw options.invalid("jdbc has no option '" + unknown.iterator().next() + "'");
    }
    Map<String, String> forSpark = options.rest();
    String named = forSpark.getOrDefault("dbtable", "(").trim();
    if (named.contains("(") && !givenName.isPresent()) {
      throw options.invalid(
          "a query needs the option 'name', so that its position outlives a change of its text");
    }
    // Without this, PostgreSQL's driver holds the whole result in memory.
    forSpark.putIfAbsent("fetchsize", "10000");
    forSpark.put("url", url);
    table = new JdbcTable(session, forSpark, wanted, options);
    name = givenName.orElse(("jdbc:" + named + "." + table.risingName()).toLowerCase(Locale.ROOT));
    database = DigestUtils.sha256Hex(address(url)).substring(0, 16);
  }

  /** The URL without its credentials and most of its settings. */
  private static String address(String url) {
    return url.replaceAll("(?i)[?&;](?!" + PLACES + ")[^?&;]*", "")
        .replaceFirst("(//|thin:)[^@]*@", "$1");
  }

  @Override
  public StructType schema() {
    return table.schema();
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    JdbcProgress progress = progress(intake);
    recount(progress, intake);
    Optional<HighMark> mark = progress.mark;
    Optional<HighMark> cap =
        maxRows < Integer.MAX_VALUE ? table.reachedBy((int) maxRows, mark) : Optional.empty();
    // One query gives both the rows and the position, whatever commits meanwhile.
    Dataset<Row> fetched = intake.held(table.rows(progress.floor, cap));
    List<Row> highest =
        fetched
            .orderBy(table.rising().desc_nulls_first())
            .limit(overlapRows + 1)
            .select(table.risingAsText(), Overlap.rowHash(table))
            .collectAsList();
    if (highest.isEmpty()) {
      return Optional.empty();
    }
    if (highest.get(0).isNullAt(0)) {
      throw ErrorClass.HUDI_INVALID_INPUT.with(
          name, "rows with NULL in " + table.risingName() + " would never be read");
    }

    HighMark top = table.markOfPlain(highest.get(0).getString(0));
    boolean rises = !mark.isPresent() || top.compareTo(mark.get()) > 0;
    Optional<Dataset<Row>> late = mark.flatMap(at -> late(fetched, at, progress, intake));
    if (!rises && !late.isPresent()) {
      return Optional.empty();
    }
    progress.mark = rises ? Optional.of(top) : mark;
    slide(progress, highest, fetched);
    intake.move(
        name,
        progress.toPosition(intake.began()).with("database", database),
        progress.overlap.stored());
    Dataset<Row> above = fetched.where(mark.map(HighMark::isAbove).orElse(lit(true)));
    return Optional.of(QueryPlans.of(late.map(above::union).orElse(above)));
  }

  private JdbcProgress progress(Intake intake) throws IOException {
    Optional<Position> stored = intake.position(name, Position.Kind.JDBC);
    if (!stored.isPresent()) {
      return JdbcProgress.startingAfter(
          (fromStreamer ? Optional.of(intake.streamerCheckpoint()) : startingValue)
              .map(table::mark));
    }
    Position position = stored.get();
    String goOn = "RESET POSITION and set 'startAfterValue' to '" + position.at() + "'";
    if (!position.get("database").asText().equals(database)) {
      throw intake.changed(
          name,
          "its url names another database. Give this source a 'name' of its own or, if the database has moved, "
              + goOn);
    }
    if (!table.mark(position.at()).text().equals(position.at())) {
      throw intake.changed(name, table.risingName() + " has another type now. To go on, " + goOn);
    }
    return JdbcProgress.of(position, table, intake);
  }

  /** Fails if rows have come below the overlap. */
  private void recount(JdbcProgress progress, Intake intake) {
    if (!progress.floor.isPresent()) {
      return;
    }
    HighMark floor = progress.floor.get();
    Optional<HighMark> from = progress.settled;
    // The narrower count comes first, so that the wider one shows any row that it takes in.
    Optional<Long> narrower =
        progress.settle(intake.began())
            ? Optional.of(table.count(progress.settled, floor))
            : Optional.empty();
    long count = table.count(from, floor);
    if (count > progress.counted) {
      throw cannotTell(
          intake,
          from,
          "more rows have come with "
              + table.risingName()
              + " up to "
              + floor.text()
              + ", and cannot be told from the "
              + progress.counted
              + " that were read, since 'overlapRows' did not reach them. Raise that for the future");
    }
    progress.counted = narrower.orElse(count);
  }

  /** The rows up to the mark that have committed since it was read; nothing if there are none. */
  private Optional<Dataset<Row>> late(
      Dataset<Row> fetched, HighMark mark, JdbcProgress progress, Intake intake) {
    boolean hashesHold = progress.columns.equals(columnsHash());
    // With a time, a row that differs is a new state. With an id, only a further row is new.
    Column changeIsNew = hashesHold && table.isTime() ? mark.isAt() : lit(false);
    Dataset<Row> late =
        intake.held(
            progress.overlap.lateAmong(
                session, fetched.where(not(mark.isAbove())), table, changeIsNew));
    if (!hashesHold && !late.where(col(Overlap.TAKEN).gt(0)).isEmpty()) {
      throw cannotTell(
          intake,
          progress.floor,
          "its columns have changed, so rows that have come with a value of "
              + table.risingName()
              + " that was read cannot be told from the others");
    }
    return late.isEmpty() ? Optional.empty() : Optional.of(late.select(Overlap.ROW + ".*"));
  }

  private HudiSqlException cannotTell(Intake intake, Optional<HighMark> from, String cause) {
    return intake.changed(
        name,
        cause
            + ". To get them, RESET POSITION"
            + from.map(start -> ", set 'startAfterValue' to '" + start.text() + "'").orElse("")
            + " and use a statement that can take a row twice, such as a MERGE by key");
  }

  /** Makes the highest rows the overlap. The rows of one value are all in it, or none. */
  private void slide(JdbcProgress progress, List<Row> highest, Dataset<Row> fetched) {
    String leftOut = highest.size() > overlapRows ? highest.get(overlapRows).getString(0) : "";
    progress.columns = columnsHash();
    progress.overlap = new Overlap(new TreeMap<>());
    highest.stream()
        .filter(row -> !row.getString(0).equals(leftOut))
        .forEach(row -> progress.overlap.add(row.getString(0), row.getLong(1)));
    if (!leftOut.isEmpty()) {
      HighMark floor = table.markOfPlain(leftOut);
      progress.floor = Optional.of(floor);
      progress.counted += fetched.where(not(floor.isAbove())).count();
    }
  }

  private String columnsHash() {
    return Integer.toString(table.schema().catalogString().hashCode());
  }
}
