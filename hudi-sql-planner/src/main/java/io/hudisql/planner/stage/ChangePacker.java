package io.hudisql.planner.stage;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.InsertGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns one task's payload rows into changes: it gives new rows their key and their place. */
final class ChangePacker implements Staged.Packer<ChangeSummary> {
  private final ChangeFormat format;
  private final boolean logsByKey;
  private final Definition table;
  private final ChangeSummary summary;
  private final boolean listsMatches;
  private final boolean keyed;
  private final List<FieldPath> keyFields;
  private final List<FieldPath> orderingFields = new ArrayList<>();
  private final Partitioning partitioning;
  private final Map<InsertGroup, Integer> groupNumbers = new HashMap<>();
  private final Map<List<@Nullable Object>, Partition> partitions = new HashMap<>();
  private final NewKeys keys;
  private @Nullable Partition lastPartition;
  private Tally lastSliceTally = new Tally();
  private int lastSlice = -1;

  /**
   * @param listsMatches whether to note each source row that has found a stored row
   */
  ChangePacker(ChangeFormat format, boolean listsMatches, int tasks) {
    this.format = format;
    logsByKey = format.schema.definition().logsOperations();
    this.table = format.schema.definition();
    this.summary = new ChangeSummary(tasks);
    this.listsMatches = listsMatches;
    keyed = table.keyed();
    keyFields = format.schema.keys();
    partitioning = format.partitioning;
    keyFields.forEach(field -> summary.uncheckedKeys.add(new ValueSummary(field.type())));
    format
        .schema
        .orderingFields()
        .forEach(
            field ->
                FieldPath.find(format.valueColumns(), field.name()).ifPresent(orderingFields::add));
    keys = new NewKeys(format, summary.keyHashes.runs);
  }

  @Override
  public void add(UnsafeRow row, Block block) {
    Outcome outcome = Outcome.of(row.getInt(Outcome.OUTCOME));
    if (listsMatches) {
      summary.matchedSourceRows.addLong(row.getLong(Outcome.SOURCE_ROW));
    }
    if (format.tracksRepeats
        && !row.isNullAt(Outcome.SLICE)
        && !row.isNullAt(Outcome.SOURCE_ROW)
        && outcome != Outcome.KEEP) {
      summary.sourceRows.add(row.getLong(Outcome.SOURCE_ROW));
    }
    switch (outcome) {
      case KEEP:
        break;
      case SKIP:
        summary.skipped++;
        noteSkippedMatch(row, block);
        break;
      case DELETE:
        summary.deleted++;
        changeStoredRow(Change.DELETE, row, block);
        break;
      case UPDATE:
      case UPDATE_TO_OLDER:
        summary.updated++;
        changeStoredRow(Change.UPDATE, row, block).needsBaseFile |=
            outcome == Outcome.UPDATE_TO_OLDER;
        break;
      case MOVE:
      case MOVE_ABSENT:
        summary.updated++;
        changeStoredRow(Change.DELETE, row, block);
        insert(row, block, outcome == Outcome.MOVE_ABSENT);
        break;
      case INSERT_ABSENT:
      case INSERT:
        summary.inserted++;
        insert(row, block, outcome == Outcome.INSERT_ABSENT);
        break;
    }
  }

  private void noteSkippedMatch(UnsafeRow row, Block block) {
    if (format.tracksRepeats && !row.isNullAt(Outcome.SLICE)) {
      Change.write(
          block,
          Change.SKIPPED,
          0,
          row.getLong(Outcome.SOURCE_ROW),
          0,
          UTF8String.EMPTY_UTF8,
          null);
    }
  }

  private Tally changeStoredRow(int kind, UnsafeRow row, Block block) {
    int slice = row.getInt(Outcome.SLICE);
    long position = row.getLong(Outcome.POSITION);
    if (slice != lastSlice) {
      lastSlice = slice;
      lastSliceTally = summary.bySlice.computeIfAbsent(slice, number -> new Tally());
    }
    if (kind == Change.UPDATE) {
      checkOrdering(row, true);
    }
    Tally tally = lastSliceTally;
    long address = Change.address(slice, position);
    long sourceRow = row.isNullAt(Outcome.SOURCE_ROW) ? -1 : row.getLong(Outcome.SOURCE_ROW);
    UTF8String key =
        row.isNullAt(Outcome.STORED_KEY)
            ? UTF8String.EMPTY_UTF8
            : row.getUTF8String(Outcome.STORED_KEY);
    tally.bytes +=
        Change.write(block, kind, address, sourceRow, 0, key, kind == Change.UPDATE ? row : null);
    tally.rows++;
    tally.deletes |= kind == Change.DELETE;
    tally.needsBaseFile |= position >= RowAddress.FIRST_LOG_ONLY_POSITION && !logsByKey;
    if (format.tracksRepeats) {
      summary.addresses.add(address);
    }
    return tally;
  }

  private void insert(UnsafeRow row, Block block, boolean absent) {
    checkOrdering(row, false);
    Partition partition = partitionOf(row);
    UTF8String key = keys.of(row);
    int group =
        format.buckets == null
            ? partition.group
            : groupNumber(
                new InsertGroup(
                    partition.path, format.buckets.bucketOf(partition.path, key.toString())));
    boolean ambiguous = keys.isAmbiguous();
    // A NULL never matches under "=", so the join has proved nothing about a key that holds one.
    boolean unchecked = keyed && (!absent || ambiguous || partition.hasNull);
    long hash = keyed ? ChangeFormat.keyHash(key, partition.scopeHash) : 0;
    Tally tally = summary.byGroup.get(group);
    tally.bytes +=
        Change.write(
            block, unchecked ? Change.UNCHECKED_INSERT : Change.INSERT, hash, -1, group, key, row);
    tally.rows++;
    tally.unchecked |= unchecked;
    summary.ambiguousKeys |= ambiguous;
    if (keyed) {
      summary.keyHashes.keep(hash);
    }
    for (int i = 0; unchecked && format.tableHasRows && i < keyFields.size(); i++) {
      summary.uncheckedKeys.get(i).add(keyFields.get(i).get(row, Outcome.FIRST_VALUE));
    }
  }

  private void checkOrdering(UnsafeRow row, boolean update) {
    for (FieldPath field : orderingFields) {
      if (field.get(row, Outcome.FIRST_VALUE) == null
          && (!update || format.updatedColumns.contains(field.columnName()))) {
        throw ErrorClass.HUDI_NULL_VALUE.with(
            table.name(), format.declaredName(field), "it is the ordering field");
      }
    }
  }

  private Partition partitionOf(UnsafeRow row) {
    Partition partition = lastPartition;
    for (int i = 0; partition != null && i < partitioning.size(); i++) {
      partition =
          Objects.equals(partition.values.get(i), partitioning.valueIn(row, Outcome.FIRST_VALUE, i))
              ? partition
              : null;
    }
    if (partition == null) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < partitioning.size(); i++) {
        values.add(InternalRow.copyValue(partitioning.valueIn(row, Outcome.FIRST_VALUE, i)));
      }
      // A generator may map millions of values to one path, so those are not worth keeping.
      partition =
          partitioning.isGenerated()
              ? new Partition(values, row)
              : partitions.computeIfAbsent(values, unused -> new Partition(values, row));
      lastPartition = partition;
    }
    return partition;
  }

  private int groupNumber(InsertGroup group) {
    return groupNumbers.computeIfAbsent(
        group,
        unused -> {
          summary.groups.add(group);
          summary.byGroup.add(new Tally());
          return summary.groups.size() - 1;
        });
  }

  @Override
  public ChangeSummary summary() {
    summary.matchedSourceRows.runOptimize();
    return summary;
  }

  private final class Partition {
    final List<@Nullable Object> values;
    final String path;
    final long scopeHash;
    final boolean hasNull;
    final int group;

    Partition(List<@Nullable Object> values, UnsafeRow row) {
      this.values = values;
      path = partitioning.pathOf(row, Outcome.FIRST_VALUE);
      scopeHash = format.scopeHash(path);
      hasNull = values.subList(0, partitioning.fields().size()).contains(null);
      group =
          format.buckets == null ? groupNumber(new InsertGroup(path, Destination.NO_BUCKET)) : -1;
    }
  }
}
