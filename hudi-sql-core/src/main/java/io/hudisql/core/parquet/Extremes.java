package io.hudisql.core.parquet;

import org.jspecify.annotations.Nullable;

/** The indexes of the least and the greatest of some values. */
final class Extremes {
  final int min;
  final int max;

  /** Looks at the listed values, or at all if there is no list. There must be at least one. */
  Extremes(ValueOrder order, PlainValues values, @Nullable IntList indexes) {
    int count = indexes == null ? values.count() : indexes.size();
    int least = indexes == null ? 0 : indexes.get(0);
    int greatest = least;
    long leastKey = order.key(values, least);
    long greatestKey = leastKey;
    for (int i = 1; i < count; i++) {
      int index = indexes == null ? i : indexes.get(i);
      long key = order.key(values, index);
      if (key > greatestKey
          || (key == greatestKey && order.breakTie(values, index, greatest) > 0)) {
        greatest = index;
        greatestKey = key;
      } else if (key < leastKey || (key == leastKey && order.breakTie(values, index, least) < 0)) {
        least = index;
        leastKey = key;
      }
    }
    min = least;
    max = greatest;
  }
}
