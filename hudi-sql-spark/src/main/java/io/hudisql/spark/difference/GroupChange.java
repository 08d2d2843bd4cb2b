package io.hudisql.spark.difference;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.table.snapshot.DataFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.collection.FlatteningIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * What one commit did to one file group, as rows of {@link ChangeData}: from its change data files
 * where they say it all, and otherwise from the group before and after the commit.
 */
final class GroupChange implements Comparisons.Method {
  private static final long serialVersionUID = 1L;
  private static final UTF8String INSERT = UTF8String.fromString("i");
  private static final UTF8String UPDATE = UTF8String.fromString("u");
  private static final UTF8String DELETE = UTF8String.fromString("d");

  private final UTF8String version;
  private final boolean updates;
  private final List<DataFile> captured;

  GroupChange(String version, boolean updates, List<DataFile> captured) {
    this.version = UTF8String.fromString(version);
    this.updates = updates;
    this.captured = captured;
  }

  @Override
  public ReadAhead.Use needs() {
    return captured.isEmpty() ? ReadAhead.Use.VALUES : ReadAhead.Use.NOTHING;
  }

  /** The rows have all meta columns first. */
  @Override
  public Iterator<InternalRow> rows(SliceRows before, SliceRows after) throws IOException {
    if (!after.exists()) {
      return deletes(before, before.whole());
    }
    if (!before.exists()) {
      return writes(after, after.whole(), key -> null);
    }
    Optional<Iterator<InternalRow>> stored =
        captured.isEmpty() ? Optional.empty() : captured(after);
    return stored.isPresent() ? stored.get() : compared(before, after);
  }

  private Optional<Iterator<InternalRow>> captured(SliceRows group) throws IOException {
    StructField[] columns = group.columns().fields();
    StructType row =
        new StructType(
                Arrays.copyOfRange(
                    columns, HoodieRecord.HOODIE_META_COLUMNS.size(), columns.length))
            .asNullable();
    RowImages images = new RowImages(row);
    StructType record =
        new StructType().add("op", DataTypes.StringType).add("before", row).add("after", row);
    return group
        .captured(captured, record)
        .map(
            records ->
                new MappingIterator<>(
                    records,
                    found ->
                        change(
                            found.getUTF8String(0).clone(),
                            found.isNullAt(1) ? null : images.of(found.getStruct(1, row.size())),
                            found.isNullAt(2) ? null : images.of(found.getStruct(2, row.size())))));
  }

  private Iterator<InternalRow> compared(SliceRows before, SliceRows after) throws IOException {
    UnsharedRows rows = UnsharedRows.remembering(before, after, Collections.singleton(version));
    BitSet replaced = new BitSet();
    Set<UTF8String> updatedKeys = new HashSet<>();
    rows.lostAddresses.forEach(
        (address, place) -> {
          UTF8String key = address.get(1);
          if (updates && rows.gainedKeys.contains(key) && updatedKeys.add(key)) {
            rows.lost.clear(place);
            replaced.set(place);
          }
        });
    return new FlatteningIterator<>(
        Arrays.asList(
                deletes(before, before.at(rows.lost)),
                writes(after, after.at(rows.gained), earlierImages(before, replaced, updatedKeys)))
            .iterator());
  }

  private Iterator<InternalRow> deletes(SliceRows group, Iterator<InternalRow> rows)
      throws IOException {
    RowImages images = new RowImages(group.columns());
    return new MappingIterator<>(rows, row -> change(DELETE, images.of(row), null));
  }

  /**
   * @param replaced gives the image of the row, if any, whose place a key's new row has taken
   */
  private Iterator<InternalRow> writes(
      SliceRows group,
      Iterator<InternalRow> rows,
      Function<UTF8String, @Nullable UTF8String> replaced)
      throws IOException {
    RowImages images = new RowImages(group.columns());
    return new MappingIterator<>(
        rows,
        row -> {
          UTF8String earlier = replaced.apply(row.getUTF8String(SliceRows.KEY));
          return change(earlier == null ? INSERT : UPDATE, earlier, images.of(row));
        });
  }

  /** It holds only the images that come before their turn. */
  private static Function<UTF8String, @Nullable UTF8String> earlierImages(
      SliceRows group, BitSet places, Set<UTF8String> keys) throws IOException {
    Iterator<InternalRow> rows = group.at(places);
    RowImages images = new RowImages(group.columns());
    Map<UTF8String, UTF8String> passed = new HashMap<>();
    return key -> {
      if (!keys.remove(key)) {
        return null;
      }
      // Asking for a row after the last closes the files.
      while (rows.hasNext() && !passed.containsKey(key)) {
        InternalRow row = rows.next();
        passed.put(row.getUTF8String(SliceRows.KEY).copy(), images.of(row));
      }
      return passed.remove(key);
    };
  }

  private InternalRow change(UTF8String op, @Nullable UTF8String from, @Nullable UTF8String to) {
    return new GenericInternalRow(new Object[] {op, version, from, to});
  }
}
