package io.hudisql.core.write;

import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.io.WritableComparator;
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
  private static final String DYNAMIC = BloomFilterTypeCode.DYNAMIC_V0.name();

  private final Map<String, String> entries = new HashMap<>();
  private final KeyBloomFilter.Precision precision;
  private final long expectedKeys;
  private final Bound min = new Bound();
  private final Bound max = new Bound();
  private boolean ranged = true;

  /** Null while an earlier file's stands in the entries. */
  private @Nullable KeyBloomFilter filter;

  KeyFooter(TableDefinition table, long expectedKeys) {
    this.expectedKeys = expectedKeys;
    // Another writer's table need not say which index its jobs use.
    boolean consulted =
        !table.createdHere()
            || table.settings().indexType().endsWith("BLOOM")
            || table.indexes().contains(IndexNames.BLOOM_FILTERS);
    precision = consulted ? KeyBloomFilter.Precision.FINE : KeyBloomFilter.Precision.COARSE;
    filter = new KeyBloomFilter(precision, expectedKeys);
  }

  /**
   * Takes over what the footer of a file says, whose rows this one keeps. Returns false if new keys
   * would overfill its filter: then that file's keys must be added too.
   */
  boolean inherit(Map<String, String> earlier, boolean keysFollow) {
    if (keysFollow) {
      Optional<KeyBloomFilter> reopened =
          Optional.ofNullable(earlier.get(FILTER))
              .filter(stored -> DYNAMIC.equals(earlier.get(FILTER_TYPE)))
              .flatMap(stored -> KeyBloomFilter.reopen(stored, precision, expectedKeys));
      if (!reopened.isPresent()) {
        return false;
      }
      filter = reopened.get();
    } else {
      filter = null;
      entries.putAll(earlier);
      entries.keySet().retainAll(Arrays.asList(FILTER, FILTER_TYPE));
    }
    ranged = earlier.containsKey(MIN_KEY) && earlier.containsKey(MAX_KEY);
    if (ranged) {
      min.set(earlier.getOrDefault(MIN_KEY, ""));
      max.set(earlier.getOrDefault(MAX_KEY, ""));
    }
    return true;
  }

  static boolean hasFilter(Map<String, String> footer) {
    return footer.containsKey(FILTER);
  }

  static boolean outlivesKeys(Map<String, String> footer) {
    return hasFilter(footer) && !footer.containsKey(MIN_KEY);
  }

  void add(byte[] key, int start, int length) {
    // Without meta fields a stored row has no key.
    if (length == 0) {
      return;
    }
    Objects.requireNonNull(filter, "no key was to follow").add(key, start, length);
    if (max.length == 0 || max.compareTo(key, start, length) < 0) {
      max.set(key, start, length);
    }
    if (min.length == 0 || min.compareTo(key, start, length) > 0) {
      min.set(key, start, length);
    }
  }

  /**
   * @param rowsDeleted then the range is left out, since one of its ends may be a deleted key
   */
  Map<String, String> entries(boolean rowsDeleted) {
    if (filter != null) {
      entries.put(FILTER, filter.spell());
      entries.put(FILTER_TYPE, DYNAMIC);
    }
    if (ranged && max.length > 0 && !rowsDeleted) {
      entries.put(MIN_KEY, min.text());
      entries.put(MAX_KEY, max.text());
    }
    return entries;
  }

  /** One end of the range. It keeps its array, as rising keys each move it. */
  private static final class Bound {
    private byte[] bytes = {};
    int length;

    void set(String key) {
      bytes = key.getBytes(StandardCharsets.UTF_8);
      length = bytes.length;
    }

    void set(byte[] key, int start, int newLength) {
      bytes = newLength > bytes.length ? new byte[newLength] : bytes;
      length = newLength;
      System.arraycopy(key, start, bytes, 0, length);
    }

    int compareTo(byte[] key, int start, int otherLength) {
      return WritableComparator.compareBytes(bytes, 0, length, key, start, otherLength);
    }

    String text() {
      return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }
  }
}
