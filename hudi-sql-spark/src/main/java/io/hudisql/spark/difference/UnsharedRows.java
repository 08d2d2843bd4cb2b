package io.hudisql.spark.difference;

import io.hudisql.spark.difference.SliceRows.BatchRows;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The places of the rows that only one of a file group's two versions has. A row that was not
 * written between them has one address in both: its sequence number and its key.
 */
final class UnsharedRows {
  final BitSet lost = new BitSet();
  final BitSet gained = new BitSet();

  /** The places of the lost rows by their addresses, if they were to be remembered. */
  final Map<List<UTF8String>, Integer> lostAddresses = new HashMap<>();

  /** On the same condition. */
  final Set<UTF8String> gainedKeys = new HashSet<>();

  private final boolean remembers;

  private UnsharedRows(boolean remembers) {
    this.remembers = remembers;
  }

  /**
   * Writers mostly keep rows in order, and then nothing but the places need be held.
   *
   * @param written the commit times that only the later version has
   */
  static UnsharedRows of(SliceRows earlier, SliceRows later, Set<UTF8String> written)
      throws IOException {
    UnsharedRows rows = new UnsharedRows(false);
    return rows.walk(earlier, later, written) ? rows : remembering(earlier, later, written);
  }

  static UnsharedRows remembering(SliceRows earlier, SliceRows later, Set<UTF8String> written)
      throws IOException {
    UnsharedRows rows = new UnsharedRows(true);
    rows.walk(earlier, later, written);
    return rows;
  }

  /** False if it had to look back, and could not. */
  private boolean walk(SliceRows from, SliceRows to, Set<UTF8String> written) throws IOException {
    try (BatchRows earlier = from.addresses();
        BatchRows later = to.addresses()) {
      while (later.hasNext()) {
        if (earlier.hasNext() && later.skipEqual(earlier)) {
          continue;
        }
        int place = later.place();
        InternalRow row = later.next();
        boolean isWritten = written.contains(row.getUTF8String(SliceRows.COMMIT_TIME));
        if (isWritten || !meets(row, earlier)) {
          if (!isWritten && !remembers) {
            return false;
          }
          gained.set(place);
          if (remembers) {
            gainedKeys.add(row.getUTF8String(SliceRows.KEY).copy());
          }
        }
      }
      while (earlier.hasNext()) {
        pass(earlier);
      }
      return true;
    }
  }

  /**
   * Finds a later row among the earlier ones. Those on the way count as lost until they are met.
   */
  private boolean meets(InternalRow row, BatchRows earlier) {
    List<UTF8String> address = addressOf(row);
    Integer passed = remembers ? lostAddresses.remove(address) : null;
    if (passed != null) {
      lost.clear(passed);
      return true;
    }
    while (earlier.hasNext()) {
      if (address.equals(addressOf(earlier.peek()))) {
        earlier.next();
        return true;
      }
      pass(earlier);
    }
    return false;
  }

  private void pass(BatchRows earlier) {
    int place = earlier.place();
    InternalRow row = earlier.next();
    lost.set(place);
    if (remembers) {
      List<UTF8String> address = addressOf(row);
      address.replaceAll(UTF8String::copy);
      lostAddresses.put(address, place);
    }
  }

  private static List<UTF8String> addressOf(InternalRow row) {
    return Arrays.asList(
        row.isNullAt(SliceRows.SEQUENCE)
            ? UTF8String.EMPTY_UTF8
            : row.getUTF8String(SliceRows.SEQUENCE),
        row.getUTF8String(SliceRows.KEY));
  }
}
