package io.hudisql.spark.difference;

import io.hudisql.table.snapshot.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.util.collection.FilterIterator;
import org.apache.hudi.common.util.collection.FlatteningIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * What one commit did to one file group, as rows of {@link ChangeData}: from its change data files
 * where they say it all, and otherwise from the group before and after the commit.
 */
final class GroupChange implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final UTF8String INSERT = UTF8String.fromString("i");
  private static final UTF8String UPDATE = UTF8String.fromString("u");
  private static final UTF8String DELETE = UTF8String.fromString("d");

  private final UTF8String version;
  private final boolean updates;
  private final @Nullable SliceRows before;
  private final @Nullable SliceRows after;
  private final List<DataFile> captured;

  GroupChange(
      String version,
      boolean updates,
      @Nullable SliceRows before,
      @Nullable SliceRows after,
      List<DataFile> captured) {
    this.version = UTF8String.fromString(version);
    this.updates = updates;
    this.before = before;
    this.after = after;
    this.captured = captured;
  }

  long bytes() {
    return (before == null ? 0 : before.bytes()) + (after == null ? 0 : after.bytes());
  }

  Iterator<InternalRow> rows(Configuration conf) throws IOException {
    if (before == null || after == null) {
      return before != null
          ? deletes(before, place -> true, conf)
          : after != null ? writes(after, key -> null, conf) : Collections.emptyIterator();
    }
    Optional<Iterator<InternalRow>> stored =
        captured.isEmpty() ? Optional.empty() : captured(after, conf);
    return stored.isPresent() ? stored.get() : new Comparison(before, after, conf).rows();
  }

  private Optional<Iterator<InternalRow>> captured(SliceRows group, Configuration conf)
      throws IOException {
    StructType row = group.schema().inStoredOrder().asNullable();
    RowImages images = new RowImages(row);
    StructType record =
        new StructType().add("op", DataTypes.StringType).add("before", row).add("after", row);
    return group
        .captured(captured, record, conf)
        .map(
            records ->
                each(
                    records,
                    found ->
                        change(
                            found.getUTF8String(0).clone(),
                            found.isNullAt(1) ? null : images.of(found.getStruct(1, row.size())),
                            found.isNullAt(2) ? null : images.of(found.getStruct(2, row.size())))));
  }

  private Iterator<InternalRow> deletes(SliceRows group, IntPredicate places, Configuration conf)
      throws IOException {
    RowImages images = new RowImages(group.columns());
    int[] place = {0};
    return each(
        group.whole(conf),
        row -> places.test(place[0]++) ? change(DELETE, images.of(row), null) : null);
  }

  /**
   * @param replaced gives the image of the row, if any, whose place a key's new row has taken
   */
  private Iterator<InternalRow> writes(
      SliceRows group, Function<UTF8String, @Nullable UTF8String> replaced, Configuration conf)
      throws IOException {
    RowImages images = new RowImages(group.columns());
    return each(
        group.whole(conf),
        row -> {
          if (before != null && !isWritten(row)) {
            return null;
          }
          UTF8String earlier = replaced.apply(row.getUTF8String(SliceRows.KEY));
          return change(earlier == null ? INSERT : UPDATE, earlier, images.of(row));
        });
  }

  private boolean isWritten(InternalRow row) {
    return version.equals(row.getUTF8String(SliceRows.COMMIT_TIME));
  }

  private InternalRow change(UTF8String op, @Nullable UTF8String from, @Nullable UTF8String to) {
    return new GenericInternalRow(new Object[] {op, version, from, to});
  }

  /** The results that are not null. Each is made before the next row is touched. */
  private static Iterator<InternalRow> each(
      Iterator<InternalRow> rows, Function<InternalRow, @Nullable InternalRow> result) {
    return new FilterIterator<>(new MappingIterator<>(rows, result), Objects::nonNull);
  }

  /**
   * Walks through both versions side by side. Writers mostly keep rows in order, so it holds little
   * more than the changed keys.
   */
  private final class Comparison {
    private final SliceRows from;
    private final SliceRows to;
    private final Configuration conf;
    private final BitSet deleted = new BitSet();
    private final BitSet replaced = new BitSet();
    private final Set<UTF8String> updatedKeys = new HashSet<>();

    Comparison(SliceRows from, SliceRows to, Configuration conf) {
      this.from = from;
      this.to = to;
      this.conf = conf;
    }

    Iterator<InternalRow> rows() throws IOException {
      Set<UTF8String> written = new HashSet<>();
      for (Map.Entry<List<UTF8String>, Integer> gone : goneRows(written).entrySet()) {
        UTF8String key = gone.getKey().get(1);
        if (updates && written.contains(key) && updatedKeys.add(key)) {
          deleted.clear(gone.getValue());
          replaced.set(gone.getValue());
        }
      }
      Iterator<InternalRow> none = Collections.emptyIterator();
      return new FlatteningIterator<>(
          Arrays.asList(
                  deleted.isEmpty() ? none : deletes(from, deleted::get, conf),
                  written.isEmpty()
                      ? none
                      : writes(to, replaced.isEmpty() ? key -> null : earlierImages(), conf))
              .iterator());
    }

    /** Marks the rows that the commit did not keep, and gives their places by their addresses. */
    private Map<List<UTF8String>, Integer> goneRows(Set<UTF8String> written) throws IOException {
      Map<List<UTF8String>, Integer> passed = new HashMap<>();
      SliceRows.BatchRows earlier = from.addresses(conf);
      int place = 0;
      for (Iterator<InternalRow> later = to.addresses(conf); later.hasNext(); ) {
        InternalRow row = later.next();
        if (isWritten(row)) {
          written.add(row.getUTF8String(SliceRows.KEY).copy());
          continue;
        }
        // The next earlier row is mostly the one, and then nothing need be hashed.
        if (earlier.hasNext() && haveOneAddress(row, earlier.peek())) {
          earlier.next();
          place++;
          continue;
        }
        Integer met = passed.remove(addressOf(row));
        if (met != null) {
          deleted.clear(met);
        }
        for (; met == null && earlier.hasNext(); place++) {
          InternalRow next = earlier.next();
          if (haveOneAddress(row, next)) {
            met = place;
          } else {
            pass(addressOf(next), place, passed);
          }
        }
      }
      while (earlier.hasNext()) {
        pass(addressOf(earlier.next()), place++, passed);
      }
      return passed;
    }

    private void pass(List<UTF8String> address, int place, Map<List<UTF8String>, Integer> passed) {
      address.replaceAll(UTF8String::copy);
      passed.put(address, place);
      deleted.set(place);
    }

    private List<UTF8String> addressOf(InternalRow row) {
      return Arrays.asList(sequenceOf(row), row.getUTF8String(SliceRows.KEY));
    }

    private boolean haveOneAddress(InternalRow left, InternalRow right) {
      return sequenceOf(left).equals(sequenceOf(right))
          && left.getUTF8String(SliceRows.KEY).equals(right.getUTF8String(SliceRows.KEY));
    }

    private UTF8String sequenceOf(InternalRow row) {
      return row.isNullAt(SliceRows.SEQUENCE)
          ? UTF8String.EMPTY_UTF8
          : row.getUTF8String(SliceRows.SEQUENCE);
    }

    private Function<UTF8String, @Nullable UTF8String> earlierImages() throws IOException {
      SliceRows.BatchRows rows = from.whole(conf);
      RowImages images = new RowImages(from.columns());
      Map<UTF8String, UTF8String> passed = new HashMap<>();
      int[] place = {0};
      return key -> {
        if (!updatedKeys.remove(key)) {
          return null;
        }
        while (!passed.containsKey(key)) {
          InternalRow row = rows.next();
          if (replaced.get(place[0]++)) {
            passed.put(row.getUTF8String(SliceRows.KEY).copy(), images.of(row));
          }
        }
        if (updatedKeys.isEmpty()) {
          rows.close();
        }
        return passed.remove(key);
      };
    }
  }
}
