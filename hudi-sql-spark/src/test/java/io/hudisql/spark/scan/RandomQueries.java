package io.hudisql.spark.scan;

import java.util.List;
import java.util.Random;

/**
 * Queries on a {@link ModelledTable}, with {@code $t} for its name, of each kind that has a
 * shortcut.
 */
final class RandomQueries {
  private static final List<String> ORDERED =
      List.of("id", "n", "x", "s", "price", "big", "day", "ts", "flag", "pair.a", "late", "p");

  /** Some keep the order of a column's values, and some only seem to. */
  private static final List<String> CONVERSIONS =
      List.of(
          "bigint(n)",
          "string(n)",
          "float(id)",
          "int(price)",
          "try_cast(n AS TINYINT)",
          "cast(price AS DECIMAL(9, 0))",
          "date(ts)",
          "timestamp(day)",
          "month(day)",
          "year(day)",
          "0 - n",
          "substr(s, 1, 2)",
          "substr(s, 2)",
          "coalesce(n, 7)");

  private final Random random;

  RandomQueries(Random random) {
    this.random = random;
  }

  List<String> oneOfEachKind() {
    String measured = pick(ORDERED);
    String key = pick(List.of("id", "n", "s", "price", "day", "pair.a", "p", "late", "big"));
    String keys = "(SELECT %s AS k, id AS i FROM model WHERE %s)".formatted(key, comparison());
    return List.of(
        "SELECT %s FROM $t WHERE %s".formatted(columns(), condition()),
        "SELECT %s FROM $t WHERE %s".formatted(columns(), comparison()),
        "SELECT min(%s), max(%s) FROM $t WHERE %s"
            .formatted(exact(measured), exact(pick(ORDERED)), ofPath()),
        "SELECT %s, count(*) + 1, count(%s), max(%s) FROM $t GROUP BY 1"
            .formatted(pick(List.of("p", "p % 2", "'all'")), measured, exact(measured)),
        "SELECT id, %s FROM $t WHERE %s ORDER BY %s %s NULLS %s, id LIMIT %s"
            .formatted(
                columns().replace("id", "id AS same"),
                random.nextBoolean() ? ofPath() : comparison(),
                pick(ORDERED),
                pick(List.of("ASC", "DESC")),
                pick(List.of("FIRST", "LAST")),
                pick(List.of("1", "7", "350", "5 OFFSET 320"))),
        "SELECT count(DISTINCT id) FROM (SELECT * FROM $t WHERE %s LIMIT %s)"
            .formatted(ofPath(), pick(List.of("1", "299", "700", "50 OFFSET 580"))),
        "SELECT id FROM $t WHERE %s".formatted(converted()),
        "SELECT min(%1$s), max(%1$s), sum(price), avg(big) FROM $t WHERE %2$s"
            .formatted(pick(CONVERSIONS), ofPath()),
        "SELECT id FROM $t ORDER BY %s %s, id LIMIT 4"
            .formatted(pick(CONVERSIONS), pick(List.of("ASC", "DESC"))),
        "SELECT /*+ BROADCAST(o) */ count(*), sum(id), max(s) FROM $t %s JOIN %s o ON %s = k%s"
            .formatted(
                pick(List.of("", "", "LEFT SEMI", "LEFT ANTI", "LEFT")),
                keys,
                key,
                pick(List.of("", " AND id = i"))));
  }

  /** Which of two equal zeros is the least is left open. */
  private static String exact(String column) {
    return column.equals("x") ? "x + 0" : column;
  }

  private String columns() {
    return pick(
        List.of("id, n, x, s, price, big, day, ts, flag, pair, late", "id, pair.b", "id, list, n"));
  }

  private String ofPath() {
    return pick(List.of("true", "true", "p > 0", "p IS NULL OR p = 1", "p = 99"));
  }

  /** Compares a conversion with its value in some row. */
  private String converted() {
    String conversion = pick(CONVERSIONS);
    return "%s %s %s"
        .formatted(
            conversion,
            pick(List.of("=", "<", ">=")),
            conversion
                .replaceAll("\\b(n|id)\\b", Integer.toString(random.nextInt(120)))
                .replaceAll("\\bprice\\b", random.nextInt(200) - 50 + ".75")
                .replaceAll("\\bts\\b", "timestamp_seconds(" + random.nextInt(1_200_000) + ")")
                .replaceAll("\\bday\\b", "date_from_unix_date(" + random.nextInt(200) + ")")
                .replaceAll("\\bs\\b", "'k" + random.nextInt(120) + "'"));
  }

  private String condition() {
    return "(%s %s %s)".formatted(comparison(), pick(List.of("AND", "OR")), comparison());
  }

  private String comparison() {
    int id = random.nextInt(ModelledTable.ROWS);
    String operator = pick(List.of("=", "<", "<=", ">", ">=", "<=>", "!="));
    return pick(
        List.of(
            "id %s %d".formatted(operator, id),
            "id IN (%d, %d, 5000000000, NULL)".formatted(id, id / 2),
            "n %s %d".formatted(operator, pick(List.of(id / 3, -id / 3, 1000 + id / 3, 0))),
            "n IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, %d)".formatted(id / 3),
            "x %s %s"
                .formatted(operator, pick(List.of("0", "double('NaN')", id / 8 + ".125", "-20"))),
            "s %s 'k%d'".formatted(operator, id / 10),
            "s IN ('a', '😀', repeat('y', 5000))",
            "s LIKE '%s'".formatted(pick(List.of("k1%", "y%", "%7", "%11%"))),
            "startswith(s, '😀')",
            "price %s %d.25".formatted(operator, id / 4 - pick(List.of(50, 550))),
            "big %s %d00000000000000000.000".formatted(operator, id + 1),
            "day %s date_add(date'1969-12-01', %d)".formatted(operator, id / 5),
            "ts %s timestamp_seconds(%d)".formatted(operator, id * 1000),
            pick(List.of("flag", "NOT flag")),
            "pair.a %s %d".formatted(operator, id % 40 - 7),
            "late %s %d".formatted(operator, id % 5),
            pick(List.of("n", "s", "pair", "pair.a", "late", "day"))
                + pick(List.of(" IS NULL", " IS NOT NULL"))));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
