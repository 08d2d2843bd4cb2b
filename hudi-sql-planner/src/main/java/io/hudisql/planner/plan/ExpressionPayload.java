package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.planner.statement.Assignments;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.ComputedValues;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.keys.RecordKeys;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/**
 * A statement's clauses as projections, which Catalyst compiles. For each joined row they give the
 * {@link Outcome} and the new values. A clause's expressions run only on the rows that it takes.
 */
final class ExpressionPayload {
  private final RowStatement statement;
  private final Target target;
  private final TableSchema schema;
  private final JoinKeys keys;
  private final ComputedValues computed;
  private final boolean mayLog;
  private final Set<Integer> assigned;
  private final List<Integer> updated;
  private final boolean mayMove;
  private final boolean needsWholeUpdates;
  private final List<Integer> carried;

  /**
   * @param mayLog false if each changed group is known to get a new base file
   */
  ExpressionPayload(RowStatement statement, JoinKeys keys, boolean mayLog) {
    this.statement = statement;
    this.target = statement.target();
    this.schema = target.schema();
    this.keys = keys;
    this.computed = new ComputedValues(target);
    List<Clause> updates = statement.clauses(Action.UPDATE);
    List<Integer> all =
        IntStream.range(0, target.columns().size()).boxed().collect(Collectors.toList());
    this.mayLog = mayLog;
    assigned =
        all.stream()
            .filter(column -> updates.stream().anyMatch(clause -> assigns(clause, column)))
            .collect(Collectors.toCollection(TreeSet::new));
    for (int column : new ArrayList<>(assigned)) {
      if (computed.isGenerated(column)) {
        assigned.addAll(computed.inputsOf(column));
      }
    }
    Definition table = schema.definition();
    Set<Integer> given = new TreeSet<>(assigned);
    if (mayLog && !updates.isEmpty()) {
      // A log record must bring what decides its merge, and all columns where it cannot be partial.
      TableReader.LINE
          .columnsReadWhole(schema)
          .forEach(name -> given.add(schema.columns().fieldIndex(name)));
      given.addAll(table.allowsPartialLogs() && !given.isEmpty() ? Collections.emptyList() : all);
    }
    updated = new ArrayList<>(given);
    mayMove =
        updates.stream()
            .anyMatch(
                clause ->
                    placingFields().stream().anyMatch(field -> mayChange(clause, field))
                        || !changedHidden(clause).isEmpty());
    needsWholeUpdates = mayMove || !Constraints.of(table).isEmpty();
    carried = needsWholeUpdates || !statement.clauses(Action.INSERT).isEmpty() ? all : updated;
  }

  ChangeFormat format(TableSnapshot snapshot, KeyEncoder encoder) {
    return new ChangeFormat(
        snapshot,
        schema,
        encoder,
        names(assigned),
        mayLog ? Optional.of(names(updated)) : Optional.empty(),
        carried.size() == target.columns().size(),
        statement.has(When.MATCHED));
  }

  private List<String> names(Collection<Integer> columns) {
    return columns.stream()
        .map(column -> target.columns().get(column).name())
        .collect(Collectors.toList());
  }

  private List<FieldPath> placingFields() {
    List<FieldPath> fields = new ArrayList<>(schema.keys());
    fields.addAll(schema.partitionFields());
    return fields;
  }

  /** The hidden partition columns whose sources the clause may change. */
  private List<PartitionTransform> changedHidden(Clause clause) {
    return schema.hiddenPartitions().stream()
        .filter(column -> mayChange(clause, column.source()))
        .collect(Collectors.toList());
  }

  private boolean assigns(Clause clause, int column) {
    return !clause.values().get(column).semanticEquals(target.columns().get(column));
  }

  private boolean mayChange(Clause clause, FieldPath field) {
    return assigns(clause, field.column())
        && !(clause.when() == When.MATCHED
            && keys.equates(field.of(target.columns()), field.of(clause.values())));
  }

  /**
   * @param rules tried in order, before the statement's own clauses
   * @param keepsIdleRows whether rows that no clause takes are given too, as {@link Outcome#KEEP}
   */
  LogicalPlan over(JoinedRows rows, List<Clause> rules, boolean keepsIdleRows) {
    return over(rows, rules, statement.clauses(), keepsIdleRows);
  }

  /** The same, with {@code own} in place of the statement's clauses. */
  LogicalPlan over(JoinedRows rows, List<Clause> rules, List<Clause> own, boolean keepsIdleRows) {
    List<Clause> clauses =
        Stream.concat(rules.stream(), own.stream())
            .filter(clause -> rows.mayBe(clause.when()))
            .collect(Collectors.toList());
    Alias choice =
        Exprs.alias(
            Exprs.firstOf(
                clauses.stream()
                    .map(clause -> rows.is(clause.when(), clause.condition()))
                    .collect(Collectors.toList()),
                IntStream.range(0, clauses.size())
                    .mapToObj(Exprs::integer)
                    .collect(Collectors.toList()),
                Exprs.integer(-1)),
            "clause");
    Attribute chosen = choice.toAttribute();
    LogicalPlan plan = Plans.append(rows.plan(), Collections.singletonList(choice));
    boolean alwaysChosen =
        clauses.size() == 1
            && rows.is(clauses.get(0).when(), clauses.get(0).condition()).equals(Exprs.TRUE);
    plan =
        keepsIdleRows || alwaysChosen
            ? plan
            : Plans.filter(Exprs.atLeast(chosen, Exprs.integer(0)), plan);

    List<Expression> row = new ArrayList<>(target.columns());
    Assignments assignments = new Assignments(target);
    // Generated columns come second, and read the values that the others have got.
    for (boolean generated : new boolean[] {false, true}) {
      List<Alias> values = new ArrayList<>();
      for (int column : carried) {
        if (computed.isGenerated(column) == generated) {
          Expression value =
              byClause(
                  clauses,
                  chosen,
                  !keepsIdleRows,
                  clause -> valueOf(clause, column),
                  nullOf(column));
          Alias named =
              Exprs.alias(
                  generated ? computed.reading(value, row) : value,
                  target.columns().get(column).name());
          values.add(named);
          row.set(column, named.toAttribute());
        }
      }
      plan = values.isEmpty() ? plan : Plans.append(plan, values);
    }

    List<NamedExpression> output = new ArrayList<>();
    output.add(
        Exprs.alias(
            byClause(
                clauses,
                chosen,
                !keepsIdleRows,
                clause -> outcomeOf(clause, row),
                code(Outcome.KEEP)),
            "outcome"));
    output.add(Exprs.alias(rows.ofTarget(target.slice()), "slice"));
    output.add(Exprs.alias(rows.ofTarget(target.position()), "position"));
    output.add(Exprs.alias(rows.sourceRow(), "source_row"));
    output.add(Exprs.alias(storedKey(rows), "stored_key"));
    for (int column : carried) {
      Expression value = row.get(column);
      Expression stored = assignments.stored(value, column);
      output.add(
          Exprs.alias(
              stored == value ? value : Exprs.ifElse(Exprs.isNull(value), value, stored),
              target.columns().get(column).name()));
    }
    return Plans.project(output, plan);
  }

  /**
   * The record key for a log or an index. Spelling it from its columns is cheaper than reading
   * every row's.
   */
  private Expression storedKey(JoinedRows rows) {
    if (!mayLog && !schema.definition().hasRowIndex()) {
      return Exprs.literal(null, DataTypes.StringType);
    }
    List<FieldPath> key = schema.keys();
    boolean spellable =
        schema.definition().createdHere()
            && !key.isEmpty()
            && key.stream().allMatch(this::readsAsSpelled);
    KeyEncoder encoder = spellable ? new KeyEncoder(schema, Optional::empty) : null;
    // Hudi's releases differ on whether a key of one column has that column's name.
    if (encoder == null || !(key.size() == 1 ? encoder.isItsValue() : encoder.isPlain())) {
      return rows.ofTarget(target.recordKey());
    }
    List<Expression> parts = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      Expression text =
          Exprs.cast(
              rows.ofTarget(target.columns().get(key.get(i).column())),
              DataTypes.StringType,
              "UTC",
              false);
      if (encoder.isItsValue()) {
        return text;
      }
      parts.add(Exprs.text(encoder.spelling().label(i)));
      parts.add(
          Exprs.firstOf(
              Arrays.asList(Exprs.isNull(text), Exprs.equal(text, Exprs.text(""))),
              Arrays.asList(Exprs.text(RecordKeys.NULL_PART), Exprs.text(RecordKeys.EMPTY_PART)),
              text));
    }
    return Exprs.concat(parts);
  }

  /** Not so a text in a partition's path: another writer's empty one is read as NULL. */
  private boolean readsAsSpelled(FieldPath key) {
    return !key.isNested()
        && (key.type() instanceof IntegralType
            || (key.type() instanceof StringType
                && schema.partitionFields().stream()
                    .noneMatch(field -> field.column() == key.column())));
  }

  /** The chosen clause's expression, with no test where all the clauses have the same. */
  private static Expression byClause(
      List<Clause> clauses,
      Attribute chosen,
      boolean someClauseIsChosen,
      Function<Clause, Expression> part,
      Expression otherwise) {
    List<Expression> parts = clauses.stream().map(part).collect(Collectors.toList());
    if (!parts.isEmpty()
        && someClauseIsChosen
        && parts.stream().allMatch(parts.get(0)::semanticEquals)) {
      return parts.get(0);
    }
    List<Expression> conditions = new ArrayList<>();
    List<Expression> branches = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (!parts.get(i).equals(otherwise)) {
        conditions.add(Exprs.equal(chosen, Exprs.integer(i)));
        branches.add(parts.get(i));
      }
    }
    return Exprs.firstOf(conditions, branches, otherwise);
  }

  private Expression valueOf(Clause clause, int column) {
    boolean needed =
        clause.action() == Action.INSERT
            || (clause.action() == Action.UPDATE
                && (needsWholeUpdates || updated.contains(column)));
    return needed ? clause.values().get(column) : nullOf(column);
  }

  private Expression nullOf(int column) {
    return Exprs.literal(null, target.columns().get(column).dataType());
  }

  private Expression outcomeOf(Clause clause, List<Expression> row) {
    if (clause.action() == Action.DELETE || clause.action() == Action.SKIP) {
      return code(clause.action() == Action.DELETE ? Outcome.DELETE : Outcome.SKIP);
    }
    boolean update = clause.action() == Action.UPDATE;
    List<Expression> conditions = new ArrayList<>();
    List<Expression> outcomes = new ArrayList<>();
    BiConsumer<Expression, Expression> when =
        (condition, outcome) -> {
          conditions.add(condition);
          outcomes.add(outcome);
        };
    schema
        .deleteMarker()
        .filter(marker -> !update || assigns(clause, marker.column()))
        .ifPresent(
            marker -> when.accept(marker.of(row), code(update ? Outcome.DELETE : Outcome.SKIP)));
    Constraints.violations(target, row).forEach(when);
    if (!update) {
      return Exprs.firstOf(
          conditions, outcomes, code(isAbsent(clause) ? Outcome.INSERT_ABSENT : Outcome.INSERT));
    }
    List<FieldPath> moving =
        placingFields().stream()
            .filter(field -> mayChange(clause, field))
            .collect(Collectors.toList());
    if (!moving.isEmpty()) {
      when.accept(
          Exprs.not(Exprs.same(tuple(moving, row), tuple(moving, target.columns()))),
          code(Outcome.MOVE));
    }

    for (PartitionTransform column : changedHidden(clause)) {
      when.accept(
          Exprs.not(Exprs.same(column.of(row), column.of(target.columns()))),
          code(showsTwins(clause) ? Outcome.MOVE_ABSENT : Outcome.MOVE));
    }
    // Hudi 0.x ranks a key's log records by the ordering field under every merge mode.
    boolean ranked =
        schema.eventTime()
            || (schema.definition().version() < 8 && !schema.orderingFields().isEmpty());
    if (ranked && schema.definition().mergeOnRead()) {
      when.accept(isOlder(row, value -> value), code(Outcome.UPDATE_TO_OLDER));
      Expression olderToHudi = isOlder(row, Exprs::inJavaOrder);
      if (!conditions.contains(olderToHudi)) {
        when.accept(olderToHudi, code(Outcome.UPDATE_TO_OLDER));
      }
    }
    return Exprs.firstOf(conditions, outcomes, code(Outcome.UPDATE));
  }

  private Expression isOlder(List<Expression> row, UnaryOperator<Expression> order) {
    Function<List<? extends Expression>, Expression> time =
        values ->
            Exprs.tuple(
                schema.orderingFields().stream()
                    .map(field -> order.apply(field.of(values)))
                    .collect(Collectors.toList()));
    return Exprs.less(time.apply(row), time.apply(target.columns()));
  }

  /**
   * Whether any other row with an updated row's key is staged for the same source row, so that the
   * key needs no search. Under a global index, files must learn of its return all the same.
   */
  private boolean showsTwins(Clause update) {
    List<Expression> identity = target.identity(target.columns());
    return update.when() == When.MATCHED
        && !schema.definition().settings().globalIndex()
        && statement.clauses().stream()
            .anyMatch(
                clause -> clause.when() == When.MATCHED && clause.condition().equals(Exprs.TRUE))
        && keys.provesAbsent(
            identity,
            identity.stream()
                .map(field -> keys.sourceFor(field).orElse(field))
                .collect(Collectors.toList()));
  }

  private boolean isAbsent(Clause insert) {
    return insert.when() == When.NOT_MATCHED
        && keys.provesAbsent(target.identity(target.columns()), target.identity(insert.values()));
  }

  static Expression tuple(List<FieldPath> fields, List<? extends Expression> row) {
    return Exprs.tuple(fields.stream().map(field -> field.of(row)).collect(Collectors.toList()));
  }

  private static Expression code(Outcome outcome) {
    return Exprs.integer(outcome.code());
  }
}
