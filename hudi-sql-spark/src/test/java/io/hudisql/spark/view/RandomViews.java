package io.hudisql.spark.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Seeded queries and changes. Every query gives the columns k, g and v, so any can read any. */
final class RandomViews {
  static final List<String> TABLES = List.of("keyed", "bag", "parted");

  /** {@code %1$s} and {@code %2$s} stand for other queries. */
  private static final List<String> FORMS =
      List.of(
          "SELECT k, g, v FROM %1$s x WHERE v > 2 OR g IS NULL",
          "SELECT v %% 3 AS k, upper(g) AS g, k + v AS v FROM %1$s x",
          "SELECT * FROM %1$s x UNION ALL SELECT * FROM %2$s y",
          "SELECT DISTINCT k, g, v %% 2 AS v FROM %1$s x",
          "SELECT x.k, y.g, x.v + y.v AS v FROM %1$s x JOIN %2$s y ON x.k = y.k",
          "SELECT y.v AS k, x.g, y.k AS v FROM %1$s x, %2$s y WHERE x.g <=> y.g AND x.v < y.v",
          "SELECT x.k, y.g, x.v FROM %1$s x LEFT JOIN %2$s y ON x.k = y.k AND y.v > 1",
          "SELECT x.k, y.g, y.v FROM %1$s x RIGHT JOIN %2$s y ON x.v = y.k",
          "SELECT k, x.g, y.v FROM %1$s x FULL JOIN %2$s y USING (k)",
          "SELECT * FROM %1$s x LEFT SEMI JOIN %2$s y ON x.k = y.v",
          "SELECT * FROM %1$s x WHERE NOT EXISTS (SELECT 1 FROM %2$s y WHERE y.k = x.k AND y.v > x.v)",
          "SELECT * FROM %1$s x WHERE k IN (SELECT v FROM %2$s y)",
          "SELECT k, g, CAST(sum(v) + count(*) AS INT) AS v FROM %1$s x GROUP BY k, g",
          "SELECT CAST(count(v) FILTER (WHERE k > 1) AS INT) AS k, g, CAST(100 * avg(v * 0.5) AS INT) AS v FROM %1$s x GROUP BY g",
          "SELECT k, max(g) AS g, CAST(count(DISTINCT v) AS INT) AS v FROM %1$s x GROUP BY k HAVING min(v) < 5",
          "SELECT k, g, CAST(sum(v) AS INT) AS v FROM %1$s x GROUP BY ROLLUP (g, k)",
          "SELECT k, g, v FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY v DESC, g) AS n FROM %1$s x) WHERE n = 1",
          "SELECT rank() OVER (PARTITION BY g ORDER BY v) AS k, g, CAST(sum(v) OVER (PARTITION BY k) AS INT) AS v FROM %1$s x",
          "WITH w AS (SELECT * FROM %1$s x) SELECT a.k, b.g, b.v FROM w a JOIN w b ON a.k = b.v",
          "SELECT k, g, e AS v FROM %1$s x LATERAL VIEW explode(array(v, k)) AS e",
          "WITH w AS (SELECT * FROM %1$s x) SELECT * FROM w WHERE k IN (SELECT v FROM w)",
          "SELECT nullif(k, 1) AS k, g, CAST(nullif(sum(v), 3) AS INT) AS v FROM %1$s x WHERE v BETWEEN 1 AND 4 GROUP BY 1, 2",
          "SELECT * FROM %1$s x EXCEPT SELECT * FROM %2$s y",
          "SELECT max(k * v) AS k, g, min(k - v) AS v FROM %1$s x GROUP BY g",
          "SELECT k, max(g || v) AS g, CAST(sum(ascii(g) * v) AS INT) AS v FROM %1$s x GROUP BY k");

  /** In the order of each table's. */
  private static final List<String> COLUMNS = List.of("id", "k", "g", "v");

  private final Random random;
  private int nextForm;
  private int nextId;

  RandomViews(long seed) {
    random = new Random(seed);
    nextForm = (int) (seed * 10 % FORMS.size());
  }

  /** The outermost forms take turns, so that few queries have them all. */
  String query(int depth) {
    return filled(FORMS.get(nextForm++ % FORMS.size()), depth);
  }

  private String filled(String form, int depth) {
    return form.formatted(relation(depth - 1), relation(depth - 1 - random.nextInt(2)));
  }

  private String relation(int depth) {
    return depth <= 0
        ? "(SELECT k, g, v FROM " + pick(TABLES) + ")"
        : "(" + filled(pick(FORMS), depth) + ")";
  }

  String insert(String table, int rows) {
    StringBuilder values = new StringBuilder();
    for (int row = 0; row < rows; row++) {
      String one = "%s, %s, %s)".formatted(number(4), text(), number(6));
      values.append(row == 0 ? "" : ", ").append("(" + nextId++ + ", " + one);
      if (table.equals("bag") && random.nextInt(3) == 0) {
        values.append(", (" + (nextId - 1) + ", " + one);
      }
    }
    return "INSERT INTO " + table + " VALUES " + values;
  }

  /**
   * What happens to a table between two refreshes.
   *
   * @param rows gives its rows now
   */
  List<String> changes(String table, Supplier<List<Row>> rows) {
    String update = "UPDATE " + table + " SET ";
    String column = pick(COLUMNS.subList(1, 4));
    String some = some();
    return switch (random.nextInt(10)) {
      case 0, 1 -> List.of(change(table));
      case 2 -> List.of(change(table), change(table));
      case 3 ->
          List.of(change(table), "OPTIMIZE " + table, change(table))
              .subList(0, 2 + random.nextInt(2));
      case 4, 5 -> List.of(swap(table, COLUMNS.indexOf(column), rows.get()));
      case 6 -> List.of(swap(table, 0, rows.get()));
      case 7 ->
          List.of(
              update
                  + "%1$s = if(%1$s IS NULL, %2$s, NULL)".formatted(column, valueOf(column))
                  + some);
      // A new g moves the rows of one table to another partition.
      case 8 -> List.of(update + column + " = " + valueOf(column) + some);
      default ->
          oneIn(2)
              ? List.of(update + "v = v + 1" + some, update + "v = v - 1" + some)
              : List.of(insert(table, 1), "DELETE FROM " + table + " WHERE id = " + (nextId - 1));
    };
  }

  /** Two rows trade one value. Where they can, they are alike in another column, but not in all. */
  private String swap(String table, int column, List<Row> rows) {
    List<List<Row>> pairs = new ArrayList<>();
    rows.forEach(one -> rows.forEach(other -> pairs.add(List.of(one, other))));
    pairs.removeIf(pair -> agree(pair, column));
    if (pairs.isEmpty()) {
      return insert(table, 3);
    }
    Collections.shuffle(pairs, random);
    List<Row> pair =
        pairs.stream()
            .filter(each -> IntStream.range(1, 4).filter(other -> agree(each, other)).count() == 1)
            .findFirst()
            .orElse(pairs.get(0));
    Row one = pair.get(0);
    Row other = pair.get(1);
    return "UPDATE %1$s SET %2$s = if(id = %3$s, %6$s, %5$s) WHERE id IN (%3$s, %4$s)"
        .formatted(
            table,
            COLUMNS.get(column),
            one.get(0),
            other.get(0),
            literal(one.get(column)),
            literal(other.get(column)));
  }

  private static boolean agree(List<Row> pair, int column) {
    return Objects.equals(pair.get(0).get(column), pair.get(1).get(column));
  }

  private static String literal(@Nullable Object value) {
    return value instanceof String ? "'" + value + "'" : String.valueOf(value);
  }

  private String some() {
    return " WHERE id % 4 = " + random.nextInt(4);
  }

  private String valueOf(String column) {
    return column.equals("g") ? text() : number(4);
  }

  private String change(String table) {
    return switch (random.nextInt(4)) {
      case 0 -> insert(table, 3);
      case 1 -> "DELETE FROM " + table + some();
      case 2 -> "UPDATE " + table + " SET v = " + number(6) + ", g = " + text() + some();
      default ->
          """
          MERGE INTO %s t USING (SELECT * FROM VALUES (%d), (5) AS s(id)) s ON t.id %% 5 = s.id
          WHEN MATCHED AND t.v > 2 THEN DELETE WHEN MATCHED THEN UPDATE SET v = t.v + 1
          WHEN NOT MATCHED THEN INSERT (id, k, g, v) VALUES (s.id + %d, %s, %s, %s)
          """
              .formatted(table, random.nextInt(5), 1000 * ++nextId, number(4), text(), number(6));
    };
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private String number(int bound) {
    return oneIn(6) ? "NULL" : Integer.toString(random.nextInt(bound));
  }

  private String text() {
    return pick(List.of("'a'", "'A'", "'b'", "NULL"));
  }

  String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
