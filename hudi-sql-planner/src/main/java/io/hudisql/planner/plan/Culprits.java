package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.Assignments;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Queries for the source rows that a statement fails for. Each takes the source with a tag in every
 * row, and gives the tags of those rows with the reason.
 */
public final class Culprits implements AutoCloseable {
  private static final StructType PLACE =
      new StructType().add("key", DataTypes.StringType).add("scope", DataTypes.StringType);
  private static final Expression NO_PLACE = Exprs.literal(null, PLACE);

  private final Queries queries;
  private final RowStatement statement;
  private final Target target;
  private final JoinKeys keys;
  private final TargetSlices slices;
  private final KeyEncoder encoder;
  private final UnaryOperator<LogicalPlan> numbering;
  private final Optional<LogicalPlan> takenKeys;
  private final List<StagedSource> staged = new ArrayList<>();

  /**
   * @param numbering draws the identity values in a plan
   * @param takenKeys the key and the scope of the new rows that stored ones clash with
   */
  Culprits(
      Queries queries,
      RowStatement statement,
      TargetSlices slices,
      KeyEncoder encoder,
      UnaryOperator<LogicalPlan> numbering,
      Optional<LogicalPlan> takenKeys) {
    this.queries = queries;
    this.statement = statement;
    this.target = statement.target();
    this.keys = new JoinKeys(statement);
    this.slices = slices;
    this.encoder = encoder;
    this.numbering = numbering;
    this.takenKeys = takenKeys;
  }

  /** The rows of any plan for which one of the values fails. */
  public LogicalPlan failing(List<? extends Expression> values, LogicalPlan rows, Attribute tag) {
    return blamed(RowFaults.reasonAmong(values), rows, tag);
  }

  /** What the statement computes from every source row, before it meets a stored one. */
  public List<Expression> sourceValues() {
    List<Expression> values = new ArrayList<>(keys.sourceSides());
    values.addAll(statement.eventTime());
    return values;
  }

  /** The rows that their clause fails for, each judged as if no other had its key. */
  public LogicalPlan unstorable(LogicalPlan source, Attribute tag) {
    JoinedRows rows = storesEachRowAlike() ? alone(source) : joined(source, tag);
    return failing(Collections.singletonList(placeOf(rows)), rows.plan(), tag);
  }

  /** The new rows whose key the table has, or else those whose key an earlier one has. */
  public LogicalPlan duplicates(LogicalPlan source, Attribute tag) {
    JoinedRows rows = joined(source, tag);
    // Spark may push the filter below one of the source's, to rows that the statement never meets.
    Alias place = Exprs.alias(RowFaults.orNull(placeOf(rows)), "place");
    LogicalPlan placed =
        Plans.filter(
            Exprs.isNotNull(place.toAttribute()),
            Plans.project(Arrays.asList(tag, place), rows.plan()));
    Expression key = Exprs.field(place.toAttribute(), 0);
    Expression scope = Exprs.field(place.toAttribute(), 1);
    if (!takenKeys.isPresent()) {
      return blamed(
          duplicate(key, "an earlier record has it"),
          allButFirst(Arrays.asList(key, scope), placed, tag),
          tag);
    }
    List<Attribute> taken = Plans.output(takenKeys.get());
    Expression on = Exprs.and(Exprs.equal(key, taken.get(0)), Exprs.equal(scope, taken.get(1)));
    return blamed(
        duplicate(key, "the table already has it"),
        Plans.join(placed, takenKeys.get(), "left_semi", on),
        tag);
  }

  /** The rows that would change a stored row which an earlier one changes. */
  public LogicalPlan rivals(LogicalPlan source, Attribute tag) {
    JoinedRows rows = joined(source, tag);
    Expression changes =
        Exprs.or(
            statement.clauses().stream()
                .filter(clause -> clause.when() == When.MATCHED)
                .map(clause -> rows.is(When.MATCHED, clause.condition()))
                .collect(Collectors.toList()));
    return blamed(
        Exprs.text(
            RowFaults.reason(ErrorClass.MERGE_CARDINALITY_VIOLATION.with(target.table().name()))),
        allButFirst(
            Arrays.asList(target.slice(), target.position()),
            Plans.filter(changes, rows.plan()),
            tag),
        tag);
  }

  private LogicalPlan blamed(Expression reason, LogicalPlan rows, Attribute tag) {
    Alias named = Exprs.alias(reason, "reason");
    return Plans.filter(
        Exprs.isNotNull(named.toAttribute()),
        numbering.apply(Plans.project(Arrays.asList(tag, named), rows)));
  }

  private static LogicalPlan allButFirst(List<Expression> groups, LogicalPlan rows, Attribute tag) {
    Alias rank =
        Exprs.alias(
            Exprs.rowNumber(groups, Exprs.ascending(Collections.singletonList(tag))), "rank");
    return Plans.filter(
        Exprs.greater(rank.toAttribute(), Exprs.integer(1)),
        Plans.append(rows, Collections.singletonList(rank)));
  }

  private Expression duplicate(Expression key, String why) {
    String table = target.table().name();
    return new Computed(
        Scala.seqOf(key),
        DataTypes.StringType,
        given ->
            UTF8String.fromString(
                RowFaults.reason(
                    ErrorClass.HUDI_DUPLICATE_KEY.with(table, given.getString(0), why))));
  }

  /** As an upsert does, so that it does not matter which rows have a match. */
  private boolean storesEachRowAlike() {
    return statement.has(When.NOT_MATCHED)
        && statement.clauses().stream()
            .allMatch(
                clause ->
                    clause.condition().equals(Exprs.TRUE)
                        && clause.values().equals(statement.clauses().get(0).values()));
  }

  private JoinedRows alone(LogicalPlan source) {
    return JoinedRows.ofOneSide(source, target, When.NOT_MATCHED);
  }

  private JoinedRows joined(LogicalPlan source, Attribute tag) {
    if (statement.on().equals(Exprs.FALSE)) {
      return alone(source);
    }
    List<Attribute> columns = new ArrayList<>(statement.sourceColumnsRead());
    columns.add(tag);
    StagedSource rows =
        new StagedSource(
            queries,
            numbering.apply(source),
            columns,
            keys.sourceSides(),
            Collections.emptyList(),
            Collections.emptyList());
    staged.add(rows);
    LogicalPlan candidates =
        slices.scan(target, slices.matching(SourceJoin.whatCanMatch(keys, rows)));
    JoinSide given = new JoinSide(rows.plan());
    JoinSide stored = new JoinSide(Plans.filter(Exprs.notTrue(statement.removed()), candidates));
    Expression on = given.takeSubqueries(stored.takeSubqueries(statement.on()));
    return new JoinedRows(
        Plans.join(given.plan(), stored.plan(), "left_outer", on),
        target,
        rows.id(),
        EnumSet.of(When.MATCHED, When.NOT_MATCHED));
  }

  /**
   * The key and its scope, for a row that gets new ones. It fails wherever staging the row would.
   */
  private Expression placeOf(JoinedRows rows) {
    List<Expression> conditions = new ArrayList<>();
    List<Expression> places = new ArrayList<>();
    for (Clause clause : statement.clauses()) {
      if (rows.mayBe(clause.when())) {
        conditions.add(rows.is(clause.when(), clause.condition()));
        places.add(clause.values().isEmpty() ? NO_PLACE : placeOf(clause));
      }
    }
    return Exprs.firstOf(conditions, places, NO_PLACE);
  }

  private Expression placeOf(Clause clause) {
    TableSchema schema = target.schema();
    List<Expression> row = clause.values();
    List<Expression> arguments = new ArrayList<>();
    Assignments assignments = new Assignments(target);
    for (Expression value : row) {
      arguments.add(
          Exprs.ifElse(Exprs.isNull(value), value, assignments.stored(value, arguments.size())));
    }
    List<FieldPath> placing = new ArrayList<>(schema.keys());
    placing.addAll(new Partitioning(schema).inputs());
    arguments.add(
        clause.action() == Action.INSERT
            ? Exprs.TRUE
            : Exprs.not(
                Exprs.same(
                    ExpressionPayload.tuple(placing, row),
                    ExpressionPayload.tuple(placing, target.columns()))));
    for (FieldPath field : schema.orderingFields()) {
      if (!row.get(field.column()).semanticEquals(target.columns().get(field.column()))) {
        arguments.add(
            Raise.ifNull(
                field.of(row), target.table().name(), field.name(), "it is the ordering field"));
      }
    }
    Constraints.violations(target, row)
        .forEach(
            (broken, failure) -> arguments.add(Exprs.ifElse(broken, failure, Exprs.integer(0))));
    Expression place = new Computed(Scala.seq(arguments), PLACE, new Place(schema, encoder));
    return schema
        .deleteMarker()
        .map(marker -> Exprs.ifElse(marker.of(row), NO_PLACE, place))
        .orElse(place);
  }

  @Override
  public void close() {
    staged.forEach(StagedSource::close);
  }

  /** Takes a row's columns, then whether it needs a place, and then values that are only tried. */
  private static final class Place implements Computed.Body {
    private static final long serialVersionUID = 1L;

    private final Partitioning partitioning;
    private final @Nullable KeyEncoder encoder;
    private final int width;

    Place(TableSchema schema, KeyEncoder encoder) {
      this.partitioning = new Partitioning(schema);
      this.encoder = schema.keys().isEmpty() ? null : encoder;
      this.width = schema.columns().length();
    }

    @Override
    public @Nullable Object apply(InternalRow row) {
      if (!row.getBoolean(width)) {
        return null;
      }
      UTF8String scope = UTF8String.fromString(partitioning.keyScope(partitioning.pathOf(row, 0)));
      return encoder == null
          ? null
          : new GenericInternalRow(
              new Object[] {UTF8String.fromBytes(encoder.keyOf(row, 0)), scope});
    }
  }
}
