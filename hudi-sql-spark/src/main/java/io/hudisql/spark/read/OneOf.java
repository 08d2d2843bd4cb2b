package io.hudisql.spark.read;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Passes the listed values: those of an equality, of IN, or of a join's other side. */
public final class OneOf extends ColumnFilter {
  private static final long serialVersionUID = 1L;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final int LEAST_BITS = 1 << 12;
  private static final int BITS_PER_KEY = 32;

  /** One of the two is empty, and the other ascends. */
  private final long[] numbers;

  private final Object[] objects;
  private final boolean passesNull;

  private transient long @Nullable [] bits;
  private transient @Nullable Set<Object> texts;

  private OneOf(TestedColumn column, long[] numbers, Object[] objects, boolean passesNull) {
    super(column);
    this.passesNull = passesNull;
    this.numbers = numbers;
    this.objects = objects;
  }

  public static OneOf keys(TestedColumn column, List<Object> keys) {
    return DecodedVector.holdsBytes(column.type())
        ? new OneOf(column, new long[0], keys.stream().sorted(ValueKeys::compare).toArray(), false)
        : numbers(column, keys.stream().mapToLong(Long.class::cast).toArray());
  }

  /** Takes over the array. */
  public static OneOf numbers(TestedColumn column, long[] keys) {
    Arrays.sort(keys);
    int distinct = 0;
    for (long key : keys) {
      if (distinct == 0 || key != keys[distinct - 1]) {
        keys[distinct++] = key;
      }
    }
    return new OneOf(column, Arrays.copyOf(keys, distinct), new Object[0], false);
  }

  public static OneOf onlyNull(TestedColumn column) {
    return new OneOf(column, new long[0], new Object[0], true);
  }

  @Override
  boolean passesNull() {
    return passesNull;
  }

  @Override
  boolean passesSome(@Nullable Object min, @Nullable Object max) {
    int size = numbers.length + objects.length;
    if (size == 0 || min == null || max == null) {
      return size > 0;
    }
    int found =
        min instanceof Long
            ? Arrays.binarySearch(numbers, (Long) min)
            : Arrays.binarySearch(objects, min, ValueKeys::compare);
    int next = -found - 1;
    return found >= 0
        || (next < size
            && ValueKeys.compare(min instanceof Long ? numbers[next] : objects[next], max) <= 0);
  }

  @Override
  boolean passesEvery(@Nullable Object min, @Nullable Object max) {
    if (!(min instanceof Long && max instanceof Long)) {
      return min != null && min.equals(max) && passesSome(min, max);
    }
    int first = Arrays.binarySearch(numbers, (Long) min);
    int last = Arrays.binarySearch(numbers, (Long) max);
    return first >= 0 && last >= 0 && last - first == (Long) max - (Long) min;
  }

  @Override
  void testValues(DecodedVector vector, int rows, boolean[] verdicts) {
    if (numbers.length > 0) {
      testNumbers(ValueKeys.numbersOf(vector, rows), rows, verdicts);
    } else if (objects.length == 0) {
      Arrays.fill(verdicts, 0, rows, false);
    } else if (!(objects[0] instanceof UTF8String)) {
      testObjects(vector, rows, verdicts, value -> passesSome(value, value));
    } else if (objects.length == 1) {
      testObjects(vector, rows, verdicts, objects[0]::equals);
    } else {
      if (texts == null) {
        texts = new HashSet<>(Arrays.asList(objects));
      }
      testObjects(vector, rows, verdicts, texts::contains);
    }
  }

  /** Each key sets one bit. Keys that lie far apart are hashed, which lets a few others pass. */
  @SuppressWarnings("ShortCircuitBoolean") // A branch would be mispredicted.
  private void testNumbers(long[] keys, int rows, boolean[] verdicts) {
    long least = numbers[0];
    long most = numbers[numbers.length - 1];
    int size = Integer.highestOneBit(Math.max(LEAST_BITS, BITS_PER_KEY * numbers.length)) * 2;
    boolean close = Long.compareUnsigned(most - least, size) < 0;
    long multiplier = close ? 1 : HASH_MULTIPLIER;
    int shift = close ? 0 : Long.SIZE - Integer.numberOfTrailingZeros(size);
    if (bits == null) {
      bits = new long[size / Long.SIZE];
      for (long key : numbers) {
        int bit = (int) (((key - least) * multiplier) >>> shift);
        bits[bit >>> 6] |= 1L << bit;
      }
    }
    long[] words = bits;
    for (int row = 0; row < rows; row++) {
      long key = keys[row];
      int bit = (int) (((key - least) * multiplier) >>> shift) & (size - 1);
      verdicts[row] = key >= least & key <= most & (words[bit >>> 6] & 1L << bit) != 0;
    }
  }
}
