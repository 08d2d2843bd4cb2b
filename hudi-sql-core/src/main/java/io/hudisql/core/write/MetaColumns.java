package io.hudisql.core.write;

import io.hudisql.core.parquet.RowBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hudi.common.model.HoodieOperation;
import org.jspecify.annotations.Nullable;

/** Fills the meta columns, which lead each row that we add to a file. */
public final class MetaColumns {
  private static final int COMMIT_TIME = 0;
  private static final int SEQUENCE = 1;
  static final int KEY = 2;
  private static final int PARTITION = 3;
  private static final int FILE_NAME = 4;
  private static final int OPERATION = 5;
  private static final byte[] BLANK = {};

  private final boolean populated;
  private final boolean namesOperations;
  private final byte[] instant;
  private final byte[] sequence;
  private final int prefixLength;
  private int length;

  public MetaColumns(WriteContext context, int task) {
    populated = context.table().hasMetaFields();
    namesOperations = context.table().isChangelog();
    instant = bytes(context.instant());
    byte[] prefix = bytes(context.instant() + "_" + task + "_");
    prefixLength = prefix.length;
    sequence = Arrays.copyOf(prefix, prefixLength + 20);
    length = prefixLength;
  }

  private MetaColumns(MetaColumns other) {
    populated = other.populated;
    namesOperations = other.namesOperations;
    instant = other.instant;
    sequence = other.sequence.clone();
    prefixLength = other.prefixLength;
    length = other.length;
  }

  /** Hands over the next sequence numbers, so that files written side by side each count by one. */
  public MetaColumns reserve(long rows) {
    MetaColumns reserved = new MetaColumns(this);
    String last = new String(sequence, prefixLength, length - prefixLength, StandardCharsets.UTF_8);
    byte[] digits = bytes(Long.toString((last.isEmpty() ? 0 : Long.parseLong(last)) + rows));
    System.arraycopy(digits, 0, sequence, prefixLength, digits.length);
    length = prefixLength + digits.length;
    return reserved;
  }

  /** Sets the columns that are the same in every row that {@code rows} will get. */
  void prepare(RowBuffer rows, String partition, String fileName) {
    prepareUpdates(rows);
    rows.setConstant(PARTITION, populated ? bytes(partition) : BLANK);
    rows.setConstant(FILE_NAME, populated ? bytes(fileName) : BLANK);
    if (!populated) {
      rows.setConstant(KEY, BLANK);
    }
  }

  /** For a patch, which has only the first two meta columns. */
  void prepareUpdates(RowBuffer rows) {
    rows.setConstant(COMMIT_TIME, populated ? instant : BLANK);
    if (!populated) {
      rows.setConstant(SEQUENCE, BLANK);
    }
  }

  void addNew(RowBuffer rows, byte[] key) {
    addUpdate(rows);
    if (populated) {
      rows.leaf(KEY).addBytes(0, key, 0, key.length);
    }
  }

  void addUpdate(RowBuffer rows) {
    if (populated) {
      advance();
      rows.leaf(SEQUENCE).addBytes(0, sequence, 0, length);
    }
  }

  /** Sets the constants of rows that bring their own commit time and sequence number. */
  void prepareKept(RowBuffer rows, String partition, String fileName) {
    rows.setConstant(PARTITION, populated ? bytes(partition) : BLANK);
    rows.setConstant(FILE_NAME, populated ? bytes(fileName) : BLANK);
  }

  /** Adds a row's first three meta columns; a null commit time means that it changes now. */
  void addKept(
      RowBuffer rows, byte @Nullable [] commitTime, byte @Nullable [] sequenceNumber, byte[] key) {
    addVersion(rows, commitTime, sequenceNumber);
    add(rows, KEY, populated ? key : BLANK);
  }

  /** The same for the first two. */
  void addVersion(RowBuffer rows, byte @Nullable [] commitTime, byte @Nullable [] sequenceNumber) {
    if (!populated) {
      add(rows, COMMIT_TIME, BLANK);
      add(rows, SEQUENCE, BLANK);
    } else if (commitTime == null || sequenceNumber == null) {
      add(rows, COMMIT_TIME, instant);
      addUpdate(rows);
    } else {
      add(rows, COMMIT_TIME, commitTime);
      add(rows, SEQUENCE, sequenceNumber);
    }
  }

  /**
   * Ends a row whose other meta columns are in: its operation, if the table has one, and values.
   */
  void endRow(RowBuffer rows, HoodieOperation operation, RowValues values) {
    if (namesOperations) {
      add(rows, OPERATION, bytes(operation.getName()));
    }
    values.addTo(rows, namesOperations ? OPERATION + 1 : OPERATION);
    rows.endRow();
  }

  private static void add(RowBuffer rows, int leaf, byte[] value) {
    rows.leaf(leaf).addBytes(0, value, 0, value.length);
  }

  /** Counts in place, in decimal digits: formatting a number for each row is too slow. */
  private void advance() {
    for (int digit = length - 1; digit >= prefixLength; digit--) {
      if (sequence[digit] != '9') {
        sequence[digit]++;
        return;
      }
      sequence[digit] = '0';
    }
    sequence[length++] = '0';
    sequence[prefixLength] = '1';
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
