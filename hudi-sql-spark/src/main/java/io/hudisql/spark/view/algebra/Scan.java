package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.difference.SourceChanges;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Some columns of a Hudi table. A row's key is its primary key, or else its record key. */
final class Scan extends Operator {
  /** A table that is so many times smaller than its join has rows that many others meet. */
  private static final int FAR_SMALLER = 5;

  private final HudiTable table;
  private final List<AttributeReference> all;

  private Scan(
      HudiTable table, List<AttributeReference> all, List<Attribute> output, List<Attribute> key) {
    super(Collections.emptyList(), output, key);
    this.table = table;
    this.all = all;
  }

  static Scan of(LogicalPlan relation, List<Attribute> needed, boolean keyed) {
    Target target = new Target(relation);
    List<FieldPath> identity = target.identityFields();
    List<Attribute> key = new ArrayList<>();
    if (keyed && target.schema().definition().keyed()) {
      identity.stream()
          .filter(field -> !field.isNested())
          .forEach(field -> key.add(target.columns().get(field.column())));
    }
    boolean isPartial = !target.schema().definition().keyed() || key.size() < identity.size();
    if (keyed && isPartial && target.schema().definition().hasMetaFields()) {
      key.add(target.recordKey());
    }
    // An earlier version may have had NULL in a column that is NOT NULL now.
    List<AttributeReference> all =
        target.all().stream()
            .filter(column -> !column.equals(target.slice()) && !column.equals(target.position()))
            .map(column -> column.withNullability(true))
            .collect(Collectors.toList());
    List<Attribute> output = Shapes.among(new ArrayList<>(all), Shapes.both(needed, key));
    return new Scan(HudiTable.from(target.table()), all, output, Shapes.among(output, key));
  }

  /** A table that is read twice is there twice. */
  static Stream<HudiTable> tablesOf(Operator operator) {
    return operator.all().filter(Scan.class::isInstance).map(scan -> ((Scan) scan).table);
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    return at.versionOf(table)
        .map(version -> wanted.closely(Plans.project(output, version.reading(all))))
        .orElseGet(() -> Plans.empty(output));
  }

  /**
   * Columns that no commit has assigned are compared too, or rows that swap a value would cancel.
   * Text and lists are dear to compare, and a row's commit time changes whenever they do.
   */
  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    List<Attribute> watched = new ArrayList<>(output);
    watched.removeIf(column -> Exprs.isAmong(column, needed));
    Definition definition = table.tableSchema().definition();
    if (definition.hasMetaFields()
        && !definition.hasOwnMerger()
        && now.isLarge(this)
        && !watched.stream().allMatch(column -> UnsafeRow.isMutable(column.dataType()))) {
      watched =
          all.stream()
              .filter(column -> column.name().equals(HoodieRecord.COMMIT_TIME_METADATA_FIELD))
              .collect(Collectors.toList());
    }
    return Plans.project(needed, now.signedRows(table, needed, watched));
  }

  private List<Attribute> changing(Moment now) {
    return output.stream()
        .filter(column -> now.changesOf(table).mayChange(column.name()))
        .collect(Collectors.toList());
  }

  @Override
  LogicalPlan signed(Moment now) {
    return now.signedRows(table, output, Collections.emptyList());
  }

  @Override
  double bytesReached(Moment now, long joined, boolean counts) {
    SourceChanges changes = now.changesOf(table);
    if (!hasChanged(now) || changes.tableBytes() * FAR_SMALLER >= joined) {
      return 0;
    }
    double lost = (double) (counts ? lostRows(now) : changes.changedRows());
    return joined * Math.min(1, lost / Math.max(1, changes.tableRows()));
  }

  private long lostRows(Moment now) {
    LogicalPlan lost = Plans.filter(Exprs.less(Shapes.SIGN, Exprs.integer(0)), signed(now));
    return now.hold(
            Plans.project(Collections.singletonList(Shapes.SIGN), lost), Collections.emptyList())
        .rowCount();
  }

  @Override
  boolean hasUniqueKey() {
    return super.hasUniqueKey() && table.tableSchema().definition().createdHere();
  }

  @Override
  boolean hasChanged(Moment now) {
    return !updated(now).filter(List::isEmpty).isPresent();
  }

  @Override
  Optional<List<Attribute>> updated(Moment now) {
    return now.changesOf(table).onlyUpdates() ? Optional.of(changing(now)) : Optional.empty();
  }
}
