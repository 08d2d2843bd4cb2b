package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** An analysed statement that changes rows. Each {@code with} method returns a copy. */
public final class RowStatement {
  /** What else a statement asks for. */
  public enum Trait {
    /** New keys are not looked for, in the table or among themselves. */
    APPENDS_BLINDLY,
    /** Of the source rows for one stored row or new key, only the newest counts. */
    KEEPS_NEWEST,
    /** A source row older than its stored row is skipped. */
    PROTECTS_NEWER,
    /** Of several stored rows with one key, one is left. */
    COLLAPSES_DUPLICATES,
    /** Stored rows are known to differ in the columns that ON equates, though no key says so. */
    JOINS_ON_A_KEY,
    /** The partitions that get rows lose their old ones. */
    OVERWRITES_ITS_PARTITIONS,
    /** The rows that {@link #removed} names are counted as deleted. */
    COUNTS_REMOVED,
    /** A changelog names each of those rows, even where they are a whole partition. */
    RETRACTS_REMOVED
  }

  private final String name;
  private final Target target;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private @Nullable LogicalPlan source;
  private Expression on = Exprs.FALSE;
  private List<Clause> clauses = Collections.emptyList();
  private List<Expression> eventTime = Collections.emptyList();
  private Expression removed = Exprs.FALSE;
  private Expression where = Exprs.TRUE;
  private Predicate<Slice> scope = slice -> true;

  /**
   * @param name as history shows it
   */
  public RowStatement(String name, Target target) {
    this.name = name;
    this.target = target;
  }

  private RowStatement copy(Consumer<RowStatement> change) {
    RowStatement copy = new RowStatement(name, target);
    copy.traits.addAll(traits);
    copy.source = source;
    copy.on = on;
    copy.clauses = clauses;
    copy.eventTime = eventTime;
    copy.removed = removed;
    copy.where = where;
    copy.scope = scope;
    change.accept(copy);
    return copy;
  }

  public RowStatement withSource(LogicalPlan newSource, Expression newOn) {
    return copy(
        copy -> {
          copy.source = newSource;
          copy.on = newOn;
        });
  }

  public RowStatement withClauses(List<Clause> newClauses) {
    return copy(copy -> copy.clauses = newClauses);
  }

  /** The source's value for each ordering field. */
  public RowStatement withEventTime(List<Expression> values) {
    return copy(copy -> copy.eventTime = values);
  }

  /** The stored rows that go before anything else happens. */
  public RowStatement withRemoved(Expression condition) {
    return copy(copy -> copy.removed = condition);
  }

  /** For a statement without a source, the stored rows that its clauses are tried on. */
  public RowStatement withWhere(Expression condition) {
    return copy(copy -> copy.where = condition);
  }

  /** Makes the statement see only the stored rows of these slices. */
  public RowStatement within(Predicate<Slice> slices) {
    return copy(copy -> copy.scope = slices);
  }

  public Predicate<Slice> scope() {
    return scope;
  }

  public RowStatement with(Trait trait, boolean present) {
    return present ? copy(copy -> copy.traits.add(trait)) : this;
  }

  public RowStatement without(Trait trait) {
    return copy(copy -> copy.traits.remove(trait));
  }

  /** Applies the rule to each plan node that the statement reads, in subqueries too. */
  public RowStatement rewriteReads(UnaryOperator<LogicalPlan> rule) {
    UnaryOperator<Expression> inSubqueries =
        expression ->
            Exprs.rewrite(
                expression,
                part ->
                    part instanceof SubqueryExpression
                        ? ((SubqueryExpression) part)
                            .withNewPlan(Plans.rewrite(((SubqueryExpression) part).plan(), rule))
                        : part);
    RowStatement rewritten = mapExpressions(inSubqueries);
    rewritten.source = source == null ? null : Plans.rewrite(source, rule);
    return rewritten;
  }

  /** Changes each of the {@link #expressions}, in their order. */
  public RowStatement mapExpressions(UnaryOperator<Expression> change) {
    return copy(
        copy -> {
          copy.on = change.apply(on);
          copy.clauses =
              clauses.stream().map(clause -> clause.map(change)).collect(Collectors.toList());
          copy.eventTime = eventTime.stream().map(change).collect(Collectors.toList());
          copy.removed = change.apply(removed);
          copy.where = change.apply(where);
        });
  }

  /** Every condition and value outside the source. */
  public List<Expression> expressions() {
    List<Expression> expressions = new ArrayList<>();
    mapExpressions(
        expression -> {
          expressions.add(expression);
          return expression;
        });
    return expressions;
  }

  public String name() {
    return name;
  }

  public Target target() {
    return target;
  }

  public Optional<LogicalPlan> source() {
    return Optional.ofNullable(source);
  }

  public Expression on() {
    return on;
  }

  public List<Clause> clauses() {
    return clauses;
  }

  public List<Clause> clauses(Clause.Action action) {
    return clauses.stream()
        .filter(clause -> clause.action() == action)
        .collect(Collectors.toList());
  }

  public boolean has(When when) {
    return clauses.stream().anyMatch(clause -> clause.when() == when);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public List<Expression> eventTime() {
    return eventTime;
  }

  public Expression where() {
    return where;
  }

  public Expression removed() {
    return removed;
  }

  /** The source's attributes, meta columns among them, that the statement reads. */
  public List<Attribute> sourceColumnsRead() {
    AttributeSet read = AttributeSet.apply(Scala.seq(expressions()));
    return Plans.output(Objects.requireNonNull(source)).stream()
        .filter(read::contains)
        .distinct()
        .collect(Collectors.toList());
  }
}
