package io.hudisql.table.write;

import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.snapshot.Slice;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * Marks the file groups of a commit that left their partition in the order of CLUSTER BY. The mark
 * is the first half of a group's id, so it costs no request and outlives the commit's archiving. It
 * lapses when the columns change or the group gets another base file.
 */
public final class SortedGroups {
  /** A letter leads, since an id that starts with digits is taken for a bucket's. */
  private static final long FIRST_LETTER = 0xCL << 60;

  private SortedGroups() {}

  /** For the groups that this commit creates. */
  public static long mark(Definition table, String instant) {
    String order = instant + table.settings().text(Declarations.CLUSTERING).orElse("");
    return UUID.nameUUIDFromBytes(order.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits()
        | FIRST_LETTER;
  }

  static String newId(long mark) {
    return new UUID(mark, UUID.randomUUID().getLeastSignificantBits()).toString();
  }

  public static boolean isMarked(Definition table, Slice slice) {
    String id = new UUID(mark(table, slice.baseInstant()), 0).toString();
    return slice.fileId().startsWith(id.substring(0, id.length() / 2));
  }
}
