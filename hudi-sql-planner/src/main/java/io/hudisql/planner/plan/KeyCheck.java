package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.JoinHints;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.ChangeSummary;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.snapshot.Slice;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes sure that no two live rows will have one key when the statement ends. */
final class KeyCheck {
  private static final long BROADCAST_ROWS = 200_000;
  private static final long BYTES_PER_KEY = 64;

  private final SparkSession session;
  private final Target target;
  private final Definition table;
  private final Partitioning partitioning;
  private final TargetSlices slices;
  private final StagedChanges changes;
  private @Nullable LogicalPlan taken;

  KeyCheck(SparkSession session, Target target, TargetSlices slices, StagedChanges changes) {
    this.session = session;
    this.target = target;
    this.table = target.schema().definition();
    this.partitioning = new Partitioning(target.schema());
    this.slices = slices;
    this.changes = changes;
  }

  void run() {
    amongNewRows();
    Set<String> scopes =
        changes.uncheckedPartitions().stream()
            .map(partitioning::keyScope)
            .collect(Collectors.toSet());
    if (scopes.isEmpty()) {
      return;
    }
    // Other writers may have spelled a partition's value as another path.
    boolean anyPartition =
        !partitioning.isGenerated()
            && partitioning.columnsInPath().size() < partitioning.fields().size();
    Predicate<String> scope =
        partition -> anyPartition || scopes.contains(partitioning.keyScope(partition));
    List<FieldPath> keys = target.schema().keys();
    List<Expression> ranges =
        IntStream.range(0, keys.size())
            .mapToObj(i -> changes.coveringUncheckedKeys(i, keys.get(i).of(target.columns())))
            .collect(Collectors.toList());
    againstStoredRows(slices.matching(scope, ranges), false);
    if (changes.hasAmbiguousKeys() && table.hasMetaFields()) {
      againstStoredRows(slices.matching(scope, Collections.emptyList()), true);
    }
  }

  /** Once the check has failed for a stored row: the key and the scope of each such clash. */
  Optional<LogicalPlan> taken() {
    return Optional.ofNullable(taken);
  }

  /** Equal hashes are almost always equal keys; the few suspects are compared in full. */
  private void amongNewRows() {
    Set<Long> suspects = changes.repeatedKeyHashes().examples();
    if (suspects.isEmpty()) {
      return;
    }
    Map<String, String> valuesByKey = new HashMap<>();
    for (List<String> row : suspectRows(changes.blocks(), changes.format(), suspects).collect()) {
      String earlier =
          valuesByKey.put(partitioning.keyScope(row.get(1)) + "\0" + row.get(0), row.get(2));
      if (earlier != null) {
        throw earlier.equals(row.get(2))
            ? duplicate(
                row.get(0),
                "the statement brings it twice" + where(partitioning.keyScope(row.get(1))))
            : ErrorClass.HUDI_KEYS_SPELLED_ALIKE.with(table.name(), row.get(0));
      }
    }
  }

  /** The key, the partition and the key's values of each task's first two rows for each hash. */
  private static JavaRDD<List<String>> suspectRows(
      JavaRDD<byte[]> blocks, ChangeFormat format, Set<Long> hashes) {
    return blocks.mapPartitions(
        input -> {
          List<List<String>> rows = new ArrayList<>();
          Map<Long, Integer> seen = new HashMap<>();
          Change change = format.newChange();
          Partitioning partitioning = new Partitioning(format.schema());
          for (Block.Cursor cursor = new Block.Cursor(input); cursor.next(); ) {
            if (change.at(cursor).isInsert()
                && hashes.contains(change.address())
                && seen.merge(change.address(), 1, Integer::sum) <= 2) {
              String values =
                  format.schema().keys().stream()
                      .map(
                          field ->
                              Exprs.literal(
                                      field.get(change.row(), Outcome.FIRST_VALUE), field.type())
                                  .sql())
                      .collect(Collectors.joining(", "));
              rows.add(
                  Arrays.asList(
                      new String(change.key(), StandardCharsets.UTF_8),
                      partitioning.pathOf(change.row(), Outcome.FIRST_VALUE),
                      values));
            }
          }
          return rows.iterator();
        });
  }

  /**
   * @param bySpelling whether to compare Hudi's record keys, rather than the values behind them
   */
  private void againstStoredRows(List<Slice> candidates, boolean bySpelling) {
    if (candidates.isEmpty()) {
      return;
    }
    List<AttributeReference> row = target.newInstance().columns();
    Attribute key = Exprs.attribute("new_key", DataTypes.StringType, false);
    List<Expression> same = new ArrayList<>(Exprs.conjuncts(target.hasIdentityOf(row)));
    if (bySpelling) {
      same.subList(0, target.schema().keys().size()).clear();
      same.add(Exprs.equal(target.recordKey(), key));
    }
    Expression on = Exprs.and(same);
    LogicalPlan clashes =
        staying(Plans.join(slices.scan(target, candidates), newRows(row, key, on), "inner", on));
    for (InternalRow clash :
        Plans.collect(
            session,
            Plans.first(Plans.project(Arrays.asList(key, target.partitionPath()), clashes)))) {
      taken = Plans.project(Arrays.asList(key, Exprs.alias(target.keyScope(), "scope")), clashes);
      throw bySpelling
          ? ErrorClass.HUDI_KEYS_SPELLED_ALIKE.with(table.name(), clash.getString(0))
          : duplicate(clash.getString(0), "the table already has it" + where(clash.getString(1)));
    }
  }

  /** The remedies for a table are not open to a materialized view. */
  private HudiSqlException duplicate(String key, String why) {
    return MaterializedViews.isOne(table)
        ? ErrorClass.HUDI_INVALID_VIEW.with(
            table.name(),
            "its query gives the primary key "
                + key
                + " twice. Nothing was written. Give the view another key, or none")
        : ErrorClass.HUDI_DUPLICATE_KEY.with(table.name(), key, why);
  }

  /** The unchecked new rows, with just the columns that {@code on} reads, and their record key. */
  private LogicalPlan newRows(List<AttributeReference> row, Attribute key, Expression on) {
    int[] columns =
        IntStream.range(0, row.size())
            .filter(column -> on.references().contains(row.get(column)))
            .toArray();
    List<Attribute> output =
        Arrays.stream(columns)
            .mapToObj(column -> row.get(column).withNullability(true))
            .collect(Collectors.toList());
    DataType[] types = output.stream().map(Attribute::dataType).toArray(DataType[]::new);
    output.add(key);
    long count =
        changes.byGroup().values().stream()
            .filter(ChangeSummary.Tally::isUnchecked)
            .mapToLong(ChangeSummary.Tally::rows)
            .sum();
    LogicalPlan plan =
        Constructors.LINE.ofRows(
            session,
            output,
            changes.rows(
                Change.UNCHECKED_INSERT,
                change -> {
                  Object[] values = new Object[columns.length + 1];
                  InternalRow staged = change.row();
                  for (int i = 0; i < columns.length; i++) {
                    values[i] =
                        staged.isNullAt(Outcome.FIRST_VALUE + columns[i])
                            ? null
                            : staged.get(Outcome.FIRST_VALUE + columns[i], types[i]);
                  }
                  values[columns.length] = UTF8String.fromBytes(change.key());
                  return values;
                }),
            count * BYTES_PER_KEY);
    return count <= BROADCAST_ROWS ? JoinHints.BROADCAST.on(plan) : plan;
  }

  /** Leaves out the stored rows that the statement deletes or moves away. */
  private LogicalPlan staying(LogicalPlan stored) {
    long count =
        changes.bySlice().values().stream()
            .filter(ChangeSummary.Tally::hasDeletes)
            .mapToLong(ChangeSummary.Tally::rows)
            .sum();
    if (count == 0) {
      return stored;
    }
    Attribute slice = Exprs.attribute("deleted_slice", DataTypes.IntegerType, false);
    Attribute position = Exprs.attribute("deleted_position", DataTypes.LongType, false);
    LogicalPlan deleted =
        Constructors.LINE.ofRows(
            session,
            Arrays.asList(slice, position),
            changes.rows(Change.DELETE, change -> new Object[] {change.slice(), change.position()}),
            count * BYTES_PER_KEY);
    return Plans.join(
        stored,
        deleted,
        "left_anti",
        Exprs.and(Exprs.equal(target.slice(), slice), Exprs.equal(target.position(), position)));
  }

  private static String where(String partition) {
    return partition.isEmpty() ? "" : " in partition " + partition;
  }
}
