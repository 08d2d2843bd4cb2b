package io.hudisql.planner.analysis;

import io.hudisql.planner.analysis.ResolvedClause.Lacking;
import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Assignments;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.MissingFields;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.planner.statement.Target;
import io.hudisql.planner.statement.TextConstants;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What INSERT, UPDATE, DELETE and MERGE mean, given their resolved parts. */
public final class RowStatements {
  private final SparkSession session;
  private final Target target;

  public RowStatements(SparkSession session, Target target) {
    MaterializedViews.refuse(target.schema().definition(), "this statement");
    this.session = session;
    this.target = target;
  }

  /**
   * An INSERT.
   *
   * @param spec the PARTITION clause: an empty value is dynamic, and a null one is NULL
   * @param listed the columns after the table's name, if any
   */
  public RowStatement insert(
      scala.collection.Map<String, scala.Option<String>> spec,
      List<String> listed,
      boolean byName,
      LogicalPlan query,
      boolean overwrite,
      boolean ifNotExists) {
    if (ifNotExists) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run INSERT OVERWRITE ... IF NOT EXISTS",
          target.table().name(),
          "add NOT EXISTS to the query instead");
    }
    InsertedRows rows = new InsertedRows(session, target);
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    Scala.map(spec)
        .forEach(
            (column, value) ->
                values.put(
                    column,
                    value.isDefined()
                        ? Optional.of(value.get() == null ? "" : value.get())
                        : Optional.empty()));
    Map<Attribute, Expression> fixed = rows.staticPartitions(values);
    LogicalPlan source = rows.align(query, listed, byName, fixed);
    if (!overwrite) {
      return Inserts.append("INSERT", target, source);
    }
    boolean dynamic =
        target
            .schema()
            .definition()
            .settings()
            .text(Setting.OVERWRITE_MODE)
            .orElse(Sessions.conf(session).partitionOverwriteMode().toString())
            .equals("DYNAMIC");
    return dynamic && fixed.size() < target.schema().definition().partitionFields().size()
        ? Inserts.overwritePartitions(target, source)
        : Inserts.overwrite("INSERT OVERWRITE", target, source, Inserts.inPartitions(fixed));
  }

  /** {@code saveAsTable} in append mode. */
  public RowStatement save(CatalogTable wanted, LogicalPlan query) {
    new TableRequest(session, wanted, query).checkAgreesWith(target.schema().definition());
    Target configured =
        WriteOptions.apply(session, target, Scala.map(wanted.storage().properties()));
    return new RowStatements(session, configured)
        .insert(
            Scala.immutable(Collections.emptyMap()),
            Collections.emptyList(),
            true,
            query,
            false,
            false);
  }

  public RowStatement update(List<Assigned> assignments, Expression where) {
    List<Expression> values =
        new Assignments(target)
            .forUpdate(fitted(assignments, Collections.emptyList(), Lacking.REFUSED));
    values.forEach(value -> RowExpressions.check(value, "SET", target));
    return new RowStatement("UPDATE", target)
        .withWhere(RowExpressions.condition(where, "WHERE", target))
        .withClauses(
            Collections.singletonList(
                new Clause(When.NOT_MATCHED_BY_SOURCE, Exprs.TRUE, Action.UPDATE, values)));
  }

  public RowStatement delete(Expression where) {
    return new RowStatement("DELETE", target)
        .withRemoved(RowExpressions.condition(where, "WHERE", target))
        .with(Trait.COUNTS_REMOVED, true)
        .with(Trait.RETRACTS_REMOVED, true);
  }

  public RowStatement merge(LogicalPlan source, Expression on, List<ResolvedClause> written) {
    List<Clause> clauses =
        written.stream().map(clause -> clause(clause, source)).collect(Collectors.toList());
    RowStatement statement =
        new RowStatement("MERGE", target)
            .withSource(source, RowExpressions.condition(on, "ON", target))
            .withClauses(clauses);
    List<Expression> eventTime = eventTime(statement);
    if (eventTime.isEmpty()) {
      return statement;
    }
    JoinKeys keys = new JoinKeys(statement);
    boolean onTheKey =
        target.schema().keys().stream()
            .allMatch(key -> keys.sourceFor(key.of(target.columns())).isPresent());
    boolean readsTarget =
        written.stream()
            .filter(clause -> clause.when == When.MATCHED)
            .flatMap(clause -> clause.assignments.stream())
            .flatMap(assignment -> Exprs.references(assignment.value()).stream())
            .anyMatch(read -> Exprs.isAmong(read, target.all()));
    return statement
        .withEventTime(eventTime)
        .with(Trait.KEEPS_NEWEST, onTheKey && !readsTarget)
        .with(Trait.PROTECTS_NEWER, target.schema().eventTime());
  }

  private Clause clause(ResolvedClause written, LogicalPlan source) {
    Expression condition = RowExpressions.condition(written.condition, "WHEN", target);
    if (written.action == Action.DELETE) {
      return new Clause(written.when, condition, Action.DELETE);
    }
    Assignments assignments = new Assignments(target);
    List<Assigned> fitted =
        fitted(written.assignments, Collections.singletonList(source), written.lacking);
    List<Expression> values =
        written.action == Action.UPDATE
            ? assignments.forUpdate(fitted)
            : assignments.forInsert(fitted);
    values.forEach(value -> RowExpressions.check(value, "an assignment", target));
    return new Clause(written.when, condition, written.action, values);
  }

  /** With what Spark's rules for storing values do not do. */
  private List<Assigned> fitted(List<Assigned> written, List<LogicalPlan> source, Lacking lacking) {
    TextConstants constants = new TextConstants(Sessions.conf(session), target, source, true);
    List<Assigned> fitted = new ArrayList<>();
    for (Assigned assignment : written) {
      Expression key = assignment.key();
      Expression value = constants.typed(assignment.value(), key);
      if (lacking == Lacking.KEPT) {
        value = MissingFields.keptFrom(key, value);
      } else if (lacking == Lacking.NULL) {
        value = MissingFields.asNull(value, key.dataType());
      }
      fitted.add(new Assigned(key, value));
    }
    return fitted;
  }

  /** The source's value for each ordering field; none if the statement is plain SQL. */
  private List<Expression> eventTime(RowStatement statement) {
    List<Attribute> source = Plans.output(statement.source().get());
    List<Clause> writes =
        statement.clauses().stream()
            .filter(
                clause ->
                    clause.when() != When.NOT_MATCHED_BY_SOURCE && clause.action() != Action.DELETE)
            .collect(Collectors.toList());
    boolean onlyDeletes = statement.clauses(Action.DELETE).size() == statement.clauses().size();
    List<Expression> times = new ArrayList<>();
    if (writes.isEmpty() && !(onlyDeletes && statement.has(When.MATCHED))) {
      return times;
    }
    for (FieldPath field : statement.target().schema().orderingFields()) {
      Optional<Expression> time =
          writes.isEmpty() ? namedLike(field, source) : assignedByAll(field, writes, source);
      if (!time.isPresent()) {
        return new ArrayList<>();
      }
      times.add(time.get());
    }
    return times;
  }

  private Optional<Expression> namedLike(FieldPath field, List<Attribute> source) {
    StructType columns =
        new StructType(
            source.stream()
                .map(column -> DataTypes.createStructField(column.name(), column.dataType(), true))
                .toArray(StructField[]::new));
    return FieldPath.find(columns, field.parts())
        .map(
            found ->
                Exprs.cast(
                    found.of(source),
                    field.type(),
                    Sessions.conf(session).sessionLocalTimeZone(),
                    true));
  }

  private static Optional<Expression> assignedByAll(
      FieldPath field, List<Clause> writes, List<Attribute> source) {
    List<Expression> values =
        writes.stream()
            .map(
                clause ->
                    Exprs.simplifyFields(MissingFields.seenThrough(field.of(clause.values()))))
            .collect(Collectors.toList());
    Expression first = values.get(0);
    boolean same =
        values.stream().allMatch(value -> Exprs.bare(value).semanticEquals(Exprs.bare(first)));
    return same && !first.references().isEmpty() && Exprs.isFunctionOf(first, source)
        ? Optional.of(first)
        : Optional.empty();
  }
}
