package io.hudisql.core.write;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.jspecify.annotations.Nullable;

/**
 * The footer entries that describe a base file's record keys: Hudi's bloom filter and key range.
 */
final class KeyFooter {
  /** Present where no two rows of the file share a key, so that a log can address each by key. */
  static final String UNIQUE_KEYS = "hudi-sql.unique.keys";

  private static final String FILTER = "org.apache.hudi.bloomfilter";
  private static final String FILTER_TYPE = "hoodie_bloom_filter_type_code";
  private static final String MIN_KEY = "hoodie_min_record_key";
  private static final String MAX_KEY = "hoodie_max_record_key";
  // Hudi's default of 1e-9 takes 30 hashes a key. A false positive only costs it a key lookup.
  private static final double FALSE_POSITIVES = 0.005;
  private static final int LEAST_KEYS = 20_000;
  private static final int MOST_KEYS = 2_000_000;

  private final Map<String, String> entries = new HashMap<>();
  private final long expectedKeys;
  private final boolean ranged;
  private @Nullable BloomFilter filter;
  private byte @Nullable [] min;
  private byte @Nullable [] max;

  /** For a file that starts empty. */
  KeyFooter(long expectedKeys) {
    this.expectedKeys = expectedKeys;
    this.ranged = true;
    this.filter = newFilter();
  }

  /** For a file that keeps the rows of another. */
  KeyFooter(Map<String, String> earlier) {
    earlier.forEach(
        (key, value) -> {
          if (key.equals(FILTER) || key.equals(FILTER_TYPE)) {
            entries.put(key, value);
          }
        });
    expectedKeys = 0;
    ranged = earlier.containsKey(MIN_KEY) && earlier.containsKey(MAX_KEY);
    if (ranged) {
      min = earlier.getOrDefault(MIN_KEY, "").getBytes(StandardCharsets.UTF_8);
      max = earlier.getOrDefault(MAX_KEY, "").getBytes(StandardCharsets.UTF_8);
    }
  }

  static boolean outlivesKeys(Map<String, String> footer) {
    return footer.containsKey(FILTER) && !footer.containsKey(MIN_KEY);
  }

  private BloomFilter newFilter() {
    int keys = (int) Math.max(LEAST_KEYS, Math.min(MOST_KEYS, expectedKeys));
    return BloomFilterFactory.createBloomFilter(
        keys, FALSE_POSITIVES, 4 * MOST_KEYS, BloomFilterTypeCode.DYNAMIC_V0.name());
  }

  void add(byte[] key) {
    if (filter == null && entries.containsKey(FILTER)) {
      filter =
          BloomFilterFactory.fromString(
              entries.get(FILTER),
              entries.getOrDefault(FILTER_TYPE, BloomFilterTypeCode.SIMPLE.name()));
    }
    if (filter != null) {
      filter.add(key);
    }
    if (ranged && (max == null || compare(key, max) > 0)) {
      max = key;
    }
    if (ranged && (min == null || compare(key, min) < 0)) {
      min = key;
    }
  }

  private static int compare(byte[] left, byte[] right) {
    return WritableComparator.compareBytes(left, 0, left.length, right, 0, right.length);
  }

  /**
   * @param rowsDeleted then the range is left out, since one of its ends may be a deleted key
   */
  Map<String, String> entries(boolean rowsDeleted) {
    if (filter != null) {
      entries.put(FILTER, filter.serializeToString());
      entries.put(FILTER_TYPE, filter.getBloomFilterTypeCode().name());
    }
    if (min != null && max != null && !rowsDeleted) {
      entries.put(MIN_KEY, new String(min, StandardCharsets.UTF_8));
      entries.put(MAX_KEY, new String(max, StandardCharsets.UTF_8));
    }
    return entries;
  }
}
