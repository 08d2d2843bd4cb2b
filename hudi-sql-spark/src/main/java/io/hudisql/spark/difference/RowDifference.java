package io.hudisql.spark.difference;

import static io.hudisql.spark.difference.ChangedRows.ADDRESS;
import static io.hudisql.spark.difference.ChangedRows.IS_NEW;
import static io.hudisql.spark.difference.ChangedRows.KEY;
import static io.hudisql.spark.difference.ChangedRows.SCOPE;
import static io.hudisql.spark.difference.ChangedRows.VALUES;
import static io.hudisql.spark.difference.ChangedRows.hasPartner;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.first;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.when;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.table.snapshot.CommitContents;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The rows whose values differ between two versions of a table. */
public final class RowDifference {
  /** Says whether a row of {@link #netChanges} is an insert, an update or a delete. */
  public static final String CHANGE_TYPE = "_change_type";

  private static final String EARLIER_VALUES = "earlier_values";
  private static final String BYTES = "bytes";
  private static final String IS_SAME = "is_same";
  private static final String OCCURRENCE = "occurrence";

  private final Target target;
  private final Set<HoodieFileGroupId> groups;
  private final ChangedRows changed;
  private @Nullable Dataset<Row> wanted;

  /**
   * @param from nothing for the time before the first commit
   * @param commits those after it, up to and including the later version's
   * @param among tests the file groups that are to be compared
   */
  public RowDifference(
      SparkSession session,
      Target target,
      Optional<Snapshot> from,
      Snapshot to,
      List<HoodieInstant> commits,
      Predicate<HoodieFileGroupId> among) {
    this.target = target;
    groups = groupsChangedBy(commits, to);
    groups.removeIf(among.negate());
    changed = new ChangedRows(session, target);
    changed.add(
        0,
        from,
        to,
        groups,
        commits.stream().map(HoodieInstant::requestedTime).collect(Collectors.toList()));
  }

  public static Set<HoodieFileGroupId> groupsChangedBy(List<HoodieInstant> commits, Snapshot now) {
    Set<HoodieFileGroupId> groups = new HashSet<>();
    commits.forEach(
        commit ->
            groups.addAll(CommitContents.touchedGroups(Commits.read(now.metaClient(), commit))));
    return groups;
  }

  /** Whether it is known, without reading a row, that none differs. */
  public boolean isEmpty() {
    return groups.isEmpty();
  }

  /** Looks only at the rows that have one of these {@link #keys}. */
  public RowDifference only(Dataset<Row> keys) {
    wanted = keys;
    return this;
  }

  /** The record key and its scope, by which the versions of one row find each other. */
  public Dataset<Row> keys() {
    return differing().select(KEY, SCOPE);
  }

  /** In the target's columns and then {@link #CHANGE_TYPE}. */
  public Dataset<Row> netChanges() {
    Column before = col(EARLIER_VALUES);
    Column after = col(VALUES);
    return differing()
        .select(
            coalesce(after, before).as(VALUES),
            when(before.isNull(), "insert")
                .when(after.isNull(), "delete")
                .otherwise("update")
                .as(CHANGE_TYPE))
        .select(col(VALUES + ".*"), col(CHANGE_TYPE));
  }

  /** For each row that differs: its key, its later address, and its values in both versions. */
  private Dataset<Row> differing() {
    Dataset<Row> rows = changed.rows();
    if (wanted != null) {
      rows = rows.join(wanted, new String[] {KEY, SCOPE}, "left_semi");
    }
    DataType type = rows.schema().apply(VALUES).dataType();
    if (!changed.mayLose()) {
      return rows.withColumn(EARLIER_VALUES, lit(null).cast(type));
    }
    rows = rows.repartition(col(KEY), col(SCOPE));
    Computed bytes =
        new Computed(
            Scala.seqOf(QueryPlans.of(rows).output().last()),
            DataTypes.BinaryType,
            new RowBytes(type));
    return rows.withColumn(BYTES, SparkAdapter.LINE.column(bytes))
        .withColumn(IS_SAME, hasPartner(col(KEY), col(SCOPE), col(BYTES)))
        .where(not(col(IS_SAME)))
        .withColumn(
            OCCURRENCE, row_number().over(Window.partitionBy(KEY, SCOPE, IS_NEW).orderBy(BYTES)))
        .groupBy(KEY, SCOPE, OCCURRENCE)
        .agg(
            first(when(col(IS_NEW), col(ADDRESS)), true).as(ADDRESS),
            first(when(not(col(IS_NEW)), col(VALUES)), true).as(EARLIER_VALUES),
            first(when(col(IS_NEW), col(VALUES)), true).as(VALUES));
  }

  /** The statement that takes the target, which is at the later version, back to the earlier. */
  public RowStatement undoing(String name) {
    LogicalPlan source = QueryPlans.of(differing().select(ADDRESS, EARLIER_VALUES));
    Attribute address = Plans.output(source).get(0);
    Attribute values = Plans.output(source).get(1);
    List<Expression> row =
        IntStream.range(0, target.columns().size())
            .mapToObj(column -> Exprs.field(values, column))
            .collect(Collectors.toList());
    // The earlier version may have held a key twice, and then gets it back twice.
    return new RowStatement(name, target)
        .within(slice -> groups.contains(slice.group()))
        .withSource(source, Exprs.equal(ChangedRows.addressIn(target), address))
        .withClauses(
            Arrays.asList(
                new Clause(When.MATCHED, Exprs.isNull(values), Action.DELETE),
                new Clause(When.MATCHED, Exprs.TRUE, Action.UPDATE, row),
                new Clause(When.NOT_MATCHED, Exprs.TRUE, Action.INSERT, row)))
        .with(RowStatement.Trait.APPENDS_BLINDLY, true);
  }

  /** Spark cannot compare maps, and takes -0.0 for 0.0, so rows are compared as bytes. */
  private static final class RowBytes implements Computed.Body {
    private static final long serialVersionUID = 1L;
    private final DataType type;
    private transient @Nullable UnsafeProjection projection;

    RowBytes(DataType type) {
      this.type = type;
    }

    @Override
    public Object apply(InternalRow arguments) {
      if (projection == null) {
        projection = UnsafeProjection.create(new DataType[] {type});
      }
      return projection.apply(arguments).copy().getBytes();
    }
  }
}
