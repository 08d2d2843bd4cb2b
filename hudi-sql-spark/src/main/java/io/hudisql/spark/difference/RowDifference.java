package io.hudisql.spark.difference;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.when;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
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

/**
 * Compares the rows of two versions of a table. A row that neither has rewritten has the same
 * sequence number in both, so only the others are compared by value.
 */
public final class RowDifference {
  /** Says whether a row of {@link #netChanges} is an insert, an update or a delete. */
  public static final String CHANGE_TYPE = "_change_type";

  /** The record key and its scope, by which the versions of one row find each other. */
  public static final String IDENTITY = "identity";

  private static final String ADDRESS = "address";
  private static final String VALUES = "values";
  private static final String EARLIER_VALUES = "earlier_values";
  private static final String BYTES = "bytes";
  private static final String OCCURRENCE = "occurrence";

  private final SparkSession session;
  private final Target target;
  private final Set<HoodieFileGroupId> groups;

  /**
   * @param groups the only ones that are read
   */
  public RowDifference(SparkSession session, Target target, Set<HoodieFileGroupId> groups) {
    this.session = session;
    this.target = target;
    this.groups = groups;
  }

  /** What changed between two versions, in the target's columns and then {@link #CHANGE_TYPE}. */
  public static Dataset<Row> netChanges(
      SparkSession session,
      Target target,
      Versions versions,
      HoodieInstant from,
      HoodieInstant to) {
    List<HoodieInstant> commits = versions.after(from);
    RowDifference difference =
        new RowDifference(
            session,
            target,
            groupsChangedBy(commits.subList(0, commits.indexOf(to) + 1), versions.latest()));
    Column before = col(EARLIER_VALUES);
    Column after = col(VALUES);
    return differing(difference.rowsOf(versions.at(from)), difference.rowsOf(versions.at(to)))
        .select(
            coalesce(after, before).as(VALUES),
            when(before.isNull(), "insert")
                .when(after.isNull(), "delete")
                .otherwise("update")
                .as(CHANGE_TYPE))
        .select(col(VALUES + ".*"), col(CHANGE_TYPE));
  }

  public static Set<HoodieFileGroupId> groupsChangedBy(List<HoodieInstant> commits, Snapshot now) {
    Set<HoodieFileGroupId> groups = new HashSet<>();
    commits.forEach(
        commit ->
            groups.addAll(CommitContents.touchedGroups(Commits.read(now.metaClient(), commit))));
    return groups;
  }

  /** A version's rows, in the target's columns. */
  public Dataset<Row> rowsOf(Snapshot version) {
    Target own = target.newInstance();
    return QueryPlans.dataset(
        session,
        Plans.project(
            Arrays.asList(
                Exprs.alias(Exprs.struct(Arrays.asList(own.recordKey(), own.keyScope())), IDENTITY),
                Exprs.alias(addressIn(own), ADDRESS),
                Exprs.alias(Exprs.struct(own.columns()), VALUES)),
            own.scan(
                version.redefined(TableDefinition.from(own.schema().definition())),
                ScanScope.of(version.slicesOf(groups), slice -> 0))));
  }

  private boolean includes(Slice slice) {
    return groups.contains(slice.group());
  }

  static Expression addressIn(Target table) {
    return Exprs.concat(
        Arrays.asList(
            table.named(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD),
            Exprs.text(":"),
            table.recordKey()));
  }

  /**
   * For each row that differs: its identity, its address in {@code from}, its values in {@code to}.
   */
  public Dataset<Row> between(Dataset<Row> from, Dataset<Row> to) {
    return differing(from, to).select(IDENTITY, ADDRESS, VALUES);
  }

  private static Dataset<Row> differing(Dataset<Row> from, Dataset<Row> to) {
    return onlyIn(from, to)
        .select(
            col(IDENTITY),
            col(OCCURRENCE),
            col(ADDRESS),
            col(VALUES).as(EARLIER_VALUES),
            col(BYTES).as("earlier"))
        .join(onlyIn(to, from).drop(ADDRESS), new String[] {IDENTITY, OCCURRENCE}, "full_outer")
        .where(not(col("earlier").eqNullSafe(col(BYTES))));
  }

  private static Dataset<Row> onlyIn(Dataset<Row> rows, Dataset<Row> others) {
    Dataset<Row> own = rows.join(others.select(ADDRESS), ADDRESS, "left_anti");
    Attribute values = QueryPlans.of(own).output().last();
    Computed bytes =
        new Computed(Scala.seqOf(values), DataTypes.BinaryType, new RowBytes(values.dataType()));
    return own.withColumn(BYTES, SparkAdapter.LINE.column(bytes))
        .withColumn(OCCURRENCE, row_number().over(Window.partitionBy(IDENTITY).orderBy(BYTES)));
  }

  /** The statement that makes these changes, of which the target's rows are the starting side. */
  public RowStatement applying(String name, Dataset<Row> changes) {
    LogicalPlan source = QueryPlans.of(changes.select(ADDRESS, VALUES));
    Attribute address = Plans.output(source).get(0);
    Attribute values = Plans.output(source).get(1);
    List<Expression> row =
        IntStream.range(0, target.columns().size())
            .mapToObj(column -> Exprs.field(values, column))
            .collect(Collectors.toList());
    // The earlier version may have held a key twice, and then gets it back twice.
    return new RowStatement(name, target)
        .within(this::includes)
        .withSource(source, Exprs.equal(addressIn(target), address))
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
