package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Takes out of a CREATE or REPLACE TABLE what Spark's grammar refuses of its layout: CLUSTER BY,
 * which only Spark 4 has and only without partitions, and {@code bucket(column, n)}.
 */
public final class TableLayout {
  private static final Pattern FIRST_WORD = Pattern.compile("(?i)EXPLAIN|CREATE|REPLACE");
  private static final Pattern QUERY = Pattern.compile("(?i)AS|SELECT|WITH|FROM|VALUES");

  private final Tokens tokens;
  private final StringBuilder plain;
  private final List<List<String>> clusterColumns = new ArrayList<>();

  private TableLayout(String sql) {
    tokens = new Tokens(sql);
    plain = new StringBuilder(sql);
  }

  /**
   * Nothing unless the statement has one of them.
   *
   * @throws SqlSyntaxException if its CLUSTER BY is malformed
   */
  public static Optional<TableLayout> of(String sql) {
    TableLayout layout = new TableLayout(sql);
    layout.clause("CLUSTER").ifPresent(layout::takeClustering);
    layout.clause("PARTITIONED").ifPresent(layout::freeBuckets);
    return layout.plainSql().equals(sql) ? Optional.empty() : Optional.of(layout);
  }

  /** Spark's plan is the same for CLUSTERED BY as for a last {@code bucket} in PARTITIONED BY. */
  public static boolean hasClusteredBy(String sql) {
    return new TableLayout(sql).clause("CLUSTERED").isPresent();
  }

  /** The parts of each name; none without CLUSTER BY. */
  public List<List<String>> clusterColumns() {
    return Collections.unmodifiableList(clusterColumns);
  }

  /** The statement as Spark can parse it, with all else in its place. */
  public String plainSql() {
    return plain.toString();
  }

  /** Where the table's own clause starts. Its query may have one of that name too. */
  private OptionalInt clause(String word) {
    boolean defines = tokens.size() > 0 && FIRST_WORD.matcher(tokens.get(0).getText()).matches();
    for (int at = 1; defines && at < tokens.size(); at++) {
      if (tokens.are(at, word, "BY", "(")) {
        return OptionalInt.of(at);
      }
      defines = !QUERY.matcher(tokens.get(at).getText()).matches();
      at = tokens.are(at, "(") ? tokens.closing(at) : tokens.are(at, ".") ? at + 1 : at;
    }
    return OptionalInt.empty();
  }

  private void takeClustering(int start) {
    tokens.blank(plain, start, tokens.readNames(start + 2, clusterColumns::add) - 1);
  }

  /** Spark wants the number first, but passes on any arguments of a name in upper case. */
  private void freeBuckets(int start) {
    for (int at = start + 3, end = tokens.closing(start + 2); at < end; at++) {
      if (tokens.are(at, "bucket", "(") && tokens.typeOf(at + 2) != FrameLexer.DIGITS) {
        plain.replace(tokens.get(at).getStartIndex(), tokens.get(at).getStopIndex() + 1, "BUCKET");
      }
    }
  }
}
