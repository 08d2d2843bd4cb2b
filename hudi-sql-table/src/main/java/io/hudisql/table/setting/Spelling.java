package io.hudisql.table.setting;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares names by their letters and digits, whatever their case and separators. */
final class Spelling {
  private Spelling() {}

  static String bare(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /** The first of the closest candidates, if it is at most so many slips of the hand away. */
  static Optional<String> nearest(String name, Stream<String> candidates, int slips) {
    String given = bare(name);
    return candidates
        .filter(candidate -> Math.abs(bare(candidate).length() - given.length()) <= slips)
        .filter(candidate -> distance(given, bare(candidate)) <= slips)
        .min(Comparator.comparingInt(candidate -> distance(given, bare(candidate))));
  }

  /** Counts added, dropped and changed letters, and swaps of two neighbours. */
  private static int distance(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
