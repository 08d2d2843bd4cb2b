package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.JoinHints;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.Identity;
import io.hudisql.planner.stage.Producer;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.commit.IdentityMarks;
import io.hudisql.table.error.ErrorClass;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * Gives a source's rows their identity values. The rows are staged and counted, and each task then
 * numbers its own from where the one before it ends. So a task that runs again gives the same
 * values, and one statement's values have no gaps.
 */
final class Numbering implements AutoCloseable {
  private final SparkSession session;
  private final Queries queries;
  private final String table;
  private final List<StagedSource> staged = new ArrayList<>();

  Numbering(SparkSession session, Queries queries, String table) {
    this.session = session;
    this.queries = queries;
    this.table = table;
  }

  private static boolean isNeededBy(Target target) {
    return Arrays.stream(target.schema().columns().fields())
        .anyMatch(column -> Identity.of(column).isPresent());
  }

  /** Moves the values that clauses draw into the source, where they can be numbered. */
  static RowStatement drawnInSource(RowStatement statement) {
    if (!isNeededBy(statement.target())) {
      return statement;
    }
    Map<Expression, Alias> drawn = new LinkedHashMap<>();
    statement.expressions().forEach(expression -> addDraws(expression, drawn));
    return drawn.isEmpty()
        ? statement
        : statement
            .mapExpressions(expression -> reading(expression, drawn))
            .withSource(
                Plans.append(statement.source().get(), new ArrayList<>(drawn.values())),
                statement.on());
  }

  private static void addDraws(Expression part, Map<Expression, Alias> drawn) {
    if (part instanceof Computed && ((Computed) part).body() instanceof Identity) {
      drawn.putIfAbsent(part, Exprs.alias(part, "identity"));
    } else {
      Scala.list(part.children()).forEach(child -> addDraws(child, drawn));
    }
  }

  private static Expression reading(Expression expression, Map<Expression, Alias> drawn) {
    return Exprs.rewrite(
        expression,
        part -> {
          Alias value = part instanceof Computed ? drawn.get(part) : null;
          return value == null ? part : value.toAttribute();
        });
  }

  /** The statement with a source of the same attributes, in which each value is drawn. */
  RowStatement numbered(RowStatement statement, IdentityMarks marks) {
    if (!statement.source().isPresent() || !isNeededBy(statement.target())) {
      return statement;
    }
    LogicalPlan source = statement.source().get();
    LogicalPlan numbered =
        Plans.rewrite(
            source, node -> node instanceof Project ? numbered((Project) node, marks) : node);
    return statement.withSource(
        JoinHints.of(source).map(hint -> hint.on(numbered)).orElse(numbered), statement.on());
  }

  private LogicalPlan numbered(Project project, IdentityMarks marks) {
    Map<Expression, Alias> drawn = new LinkedHashMap<>();
    Scala.list(project.expressions()).forEach(expression -> addDraws(expression, drawn));
    if (drawn.isEmpty()) {
      return project;
    }
    LogicalPlan rows = project.child();
    for (Alias draw : drawn.values()) {
      rows = with(draw, rows, marks);
    }
    return Plans.project(
        Scala.stream(project.expressions())
            .map(column -> (NamedExpression) reading(column, drawn))
            .collect(Collectors.toList()),
        rows);
  }

  /** The rows with one more column: the value that each brings, or else a new one. */
  private LogicalPlan with(Alias draw, LogicalPlan rows, IdentityMarks marks) {
    Identity identity = (Identity) ((Computed) draw.child()).body();
    Alias brought =
        Exprs.alias(
            Exprs.cast(draw.child().children().head(), DataTypes.LongType, "UTC", true), "brought");
    List<Attribute> columns = Plans.output(rows).stream().distinct().collect(Collectors.toList());
    List<Attribute> kept = new ArrayList<>(columns);
    kept.add(0, brought.toAttribute());
    StagedSource source =
        new StagedSource(queries, Plans.append(rows, Collections.singletonList(brought)), kept);
    staged.add(source);

    long step = identity.step();
    long[] firsts =
        reserve(
            identity, Jobs.collect(Jobs.map(source.rows(), (task, all) -> Share.of(all))), marks);
    JavaRDD<InternalRow> numbered =
        Jobs.map(source.rows(), (task, all) -> number(all, firsts[task], step));
    Attribute number = Exprs.attribute("number", DataTypes.LongType, false);
    kept.add(0, number);
    List<NamedExpression> output = new ArrayList<>(columns);
    output.add(
        Exprs.standingFor(Exprs.cast(number, draw.dataType(), "UTC", false), draw.toAttribute()));
    return Plans.project(output, Constructors.LINE.ofRows(session, kept, numbered, source.bytes()));
  }

  /** Returns each task's first value. All lie beyond those that the rows bring. */
  private long[] reserve(Identity identity, List<Share> shares, IdentityMarks marks) {
    String sequence = identity.sequence();
    shares.stream()
        .flatMap(share -> share.extremes().mapToObj(BigInteger::valueOf))
        .map(identity::markOf)
        .max(Comparator.naturalOrder())
        .ifPresent(mark -> marks.advance(sequence, marks.get(sequence).orElse(mark).max(mark)));
    BigInteger step = BigInteger.valueOf(identity.step());
    BigInteger next = identity.firstAfter(marks.get(sequence));
    long[] firsts = new long[shares.size()];
    for (int task = 0; task < firsts.length; task++) {
      firsts[task] = next.longValue();
      if (shares.get(task).unnumbered > 0) {
        next = next.add(step.multiply(BigInteger.valueOf(shares.get(task).unnumbered)));
        BigInteger last = next.subtract(step);
        if (!identity.holds(last)) {
          StructField column = identity.column();
          throw ErrorClass.HUDI_IDENTITY_EXHAUSTED.with(
              table, column.name(), last, column.dataType().sql());
        }
        marks.advance(sequence, identity.markOf(last));
      }
    }
    return firsts;
  }

  private static Iterator<InternalRow> number(Iterator<InternalRow> rows, long first, long step) {
    InternalRow number = new GenericInternalRow(1);
    JoinedRow joined = new JoinedRow();
    PrimitiveIterator.OfLong values = LongStream.iterate(first, value -> value + step).iterator();
    return Producer.of(
        () -> {
          if (!rows.hasNext()) {
            return null;
          }
          InternalRow row = rows.next();
          number.setLong(0, row.isNullAt(0) ? values.nextLong() : row.getLong(0));
          return joined.apply(number, row);
        });
  }

  @Override
  public void close() {
    staged.forEach(StagedSource::close);
  }

  /** What one task's rows need and bring. */
  private static final class Share implements Serializable {
    private static final long serialVersionUID = 1L;

    private long unnumbered;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;

    static Iterator<Share> of(Iterator<InternalRow> rows) {
      Share share = new Share();
      rows.forEachRemaining(share::add);
      return Collections.singleton(share).iterator();
    }

    private void add(InternalRow row) {
      if (row.isNullAt(0)) {
        unnumbered++;
      } else {
        least = Math.min(least, row.getLong(0));
        greatest = Math.max(greatest, row.getLong(0));
      }
    }

    LongStream extremes() {
      return least <= greatest ? LongStream.of(least, greatest) : LongStream.empty();
    }
  }
}
