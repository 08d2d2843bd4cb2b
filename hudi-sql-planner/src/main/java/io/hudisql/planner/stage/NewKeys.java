package io.hudisql.planner.stage;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Spells the record keys of one task's new rows. Those that need no thought are put together here
 * as bytes, since strings cost more than the rest of staging a narrow row.
 */
final class NewKeys {
  private static final int MOST_DIGITS = 20;

  /** What a later part of a key may span, for the whole to rise as one number. */
  private static final int PART_BITS = 20;

  private final KeyEncoder encoder;
  private final List<FieldPath> fields;
  private final Runs runs;
  private final boolean simple;
  private final boolean numeric;

  /** What stands before each part. */
  private final byte[][] labels;

  private byte[] bytes = new byte[64];
  private int length;
  private long generated;
  private boolean ambiguous;

  /**
   * @param runs gets a number for each key, which equal keys share
   */
  NewKeys(ChangeFormat format, Runs runs) {
    this.runs = runs;
    encoder = format.keys;
    fields = format.schema.keys();
    simple =
        encoder.isPlain()
            && fields.stream()
                .allMatch(
                    field ->
                        field.type() instanceof IntegralType || field.type() instanceof StringType);
    numeric = simple && fields.stream().allMatch(field -> field.type() instanceof IntegralType);
    Stream<String> before =
        fields.isEmpty()
            ? Stream.of(generatedPrefix(format))
            : IntStream.range(0, fields.size()).mapToObj(encoder.spelling()::label);
    labels = before.map(label -> label.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
  }

  /** In few digits, since a key of over 31 bytes takes several times the space in a file. */
  private static String generatedPrefix(ChangeFormat format) {
    return new BigInteger(format.keyPrefix, 16).toString(Character.MAX_RADIX)
        + "_"
        + Long.toString(TaskContext.get().taskAttemptId(), Character.MAX_RADIX)
        + "_";
  }

  /** Valid until the next call, and while the row is. */
  UTF8String of(UnsafeRow row) {
    length = 0;
    ambiguous = false;
    if (fields.isEmpty()) {
      append(labels[0]);
      append(generated++);
    } else if (!simple || !appendParts(row)) {
      runs.giveUp();
      UTF8String key = UTF8String.fromBytes(encoder.keyOf(row, Outcome.FIRST_VALUE));
      ambiguous = fields.size() > 1 && encoder.spelling().isAmbiguous(key.toString());
      return key;
    }
    return UTF8String.fromBytes(bytes, 0, length);
  }

  /** Whether other values could be spelled as the last key too. */
  boolean isAmbiguous() {
    return ambiguous;
  }

  private boolean appendParts(UnsafeRow row) {
    long whole = 0;
    for (int i = 0; i < labels.length; i++) {
      Object part = fields.get(i).get(row, Outcome.FIRST_VALUE);
      append(labels[i]);
      if (part instanceof Number) {
        long number = ((Number) part).longValue();
        append(number);
        whole = (whole << PART_BITS) + number;
      } else if (part == null || !appendText((UTF8String) part)) {
        return false;
      }
    }
    if (numeric) {
      runs.add(whole);
    } else {
      runs.giveUp();
    }
    return true;
  }

  /**
   * False for a text that has a spelling of its own, or may look like one or like the next part.
   */
  private boolean appendText(UTF8String text) {
    int start = reserve(text.numBytes());
    text.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + start);
    for (int i = start; labels[0].length > 0 && i < length; i++) {
      if (bytes[i] < 0 || bytes[i] == ',' || (bytes[i] == '_' && bytes[i - 1] == '_')) {
        return false;
      }
    }
    return length > start;
  }

  private void append(byte[] label) {
    int start = reserve(label.length);
    System.arraycopy(label, 0, bytes, start, label.length);
  }

  private void append(long number) {
    int start = reserve(MOST_DIGITS);
    int first = length;
    long rest = number;
    do {
      bytes[--first] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (number < 0) {
      bytes[--first] = '-';
    }
    System.arraycopy(bytes, first, bytes, start, length - first);
    length -= first - start;
  }

  private int reserve(int count) {
    int start = length;
    length += count;
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    return start;
  }
}
