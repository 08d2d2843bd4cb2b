package io.hudisql.spark.testing;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares row lists of any size, showing only where they differ. */
public final class RowAssertions {
  private static final int ROWS_SHOWN = 10;

  private RowAssertions() {}

  /** Order does not count; how often a row occurs does. */
  public static void assertSameRows(String what, List<String> actual, List<String> expected) {
    Map<String, Integer> surplus = new TreeMap<>();
    actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    if (surplus.isEmpty()) {
      return;
    }
    StringBuilder message =
        new StringBuilder(
            "%s: %d rows for %d expected, %d differing"
                .formatted(what, actual.size(), expected.size(), surplus.size()));
    surplus.entrySet().stream()
        .limit(ROWS_SHOWN)
        .forEach(
            row ->
                message
                    .append(row.getValue() > 0 ? "\n  unexpected " : "\n  missing    ")
                    .append(row.getKey()));
    throw new AssertionError(message.toString());
  }
}
