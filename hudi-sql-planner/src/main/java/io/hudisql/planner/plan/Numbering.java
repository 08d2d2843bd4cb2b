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
    RowStatement lenient =
        statement.mapExpressions(whole -> Exprs.rewrite(whole, Numbering::failingInItsClause));
    Map<Expression, Alias> drawn = new LinkedHashMap<>();
    lenient.expressions().forEach(expression -> addDraws(expression, drawn));
    return drawn.isEmpty()
        ? statement
        : lenient
            .mapExpressions(expression -> reading(expression, drawn))
            .withSource(
                Plans.append(statement.source().get(), new ArrayList<>(drawn.values())),
                statement.on());
  }

  /** Every source row gets a draw, but only the clause's rows may fail on the value they bring. */
  private static Expression failingInItsClause(Expression part) {
    if (!isDraw(part)) {
      return part;
    }
    Expression given = part.children().head();
    if (given.children().isEmpty() || !given.deterministic()) {
      return part;
    }
    Expression draw =
        new Computed(
            Scala.seqOf(Constructors.LINE.orNull(given)),
            part.dataType(),
            ((Computed) part).body());
    return Exprs.ifElse(Exprs.isNull(given), draw, given);
  }

  private static boolean isDraw(Expression part) {
    return part instanceof Computed && ((Computed) part).body() instanceof Identity;
  }

  private static void addDraws(Expression part, Map<Expression, Alias> drawn) {
    if (isDraw(part)) {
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
    return Plans.project(
        Scala.stream(project.expressions())
            .map(column -> (NamedExpression) reading(column, drawn))
            .collect(Collectors.toList()),
        with(new ArrayList<>(drawn.values()), project.child(), marks));
  }

  /** The rows with a column for each draw: the value that a row brings, or else a new one. */
  private LogicalPlan with(List<Alias> draws, LogicalPlan rows, IdentityMarks marks) {
    int count = draws.size();
    List<Identity> identities = new ArrayList<>();
    List<Alias> brought = new ArrayList<>();
    List<Attribute> kept = new ArrayList<>();
    for (Alias draw : draws) {
      identities.add((Identity) ((Computed) draw.child()).body());
      Alias value =
          Exprs.alias(
              Exprs.cast(draw.child().children().head(), DataTypes.LongType, "UTC", true),
              "brought");
      brought.add(value);
      kept.add(value.toAttribute());
    }
    List<Attribute> columns = Plans.output(rows).stream().distinct().collect(Collectors.toList());
    kept.addAll(columns);
    StagedSource source = new StagedSource(queries, Plans.append(rows, brought), kept);
    staged.add(source);
    List<Share[]> shares =
        Jobs.collect(Jobs.map(source.rows(), (task, all) -> Share.of(all, count)));
    // Several clauses may fill one column, and none may draw a value that another brings.
    for (int draw = 0; draw < count; draw++) {
      skipBrought(identities.get(draw), shares, draw, marks);
    }
    long[][] firsts = new long[count][];
    List<Attribute> staging = new ArrayList<>(kept);
    List<NamedExpression> output = new ArrayList<>(columns);
    for (int draw = 0; draw < count; draw++) {
      firsts[draw] = reserve(identities.get(draw), shares, draw, marks);
      Attribute number = Exprs.attribute("number", DataTypes.LongType, false);
      staging.add(draw, number);
      Attribute wanted = draws.get(draw).toAttribute();
      output.add(Exprs.standingFor(Exprs.cast(number, wanted.dataType(), "UTC", false), wanted));
    }
    long[] steps = identities.stream().mapToLong(Identity::step).toArray();
    JavaRDD<InternalRow> numbered =
        Jobs.map(
            source.rows(),
            (task, all) ->
                number(all, Arrays.stream(firsts).mapToLong(each -> each[task]).toArray(), steps));
    return Plans.project(
        output, Constructors.LINE.ofRows(session, staging, numbered, source.bytes()));
  }

  private static void skipBrought(
      Identity identity, List<Share[]> shares, int draw, IdentityMarks marks) {
    String sequence = identity.sequence();
    shares.stream()
        .flatMap(task -> task[draw].extremes().mapToObj(BigInteger::valueOf))
        .map(identity::markOf)
        .max(Comparator.naturalOrder())
        .ifPresent(mark -> marks.advance(sequence, marks.get(sequence).orElse(mark).max(mark)));
  }

  /** Returns each task's first value. */
  private long[] reserve(Identity identity, List<Share[]> shares, int draw, IdentityMarks marks) {
    String sequence = identity.sequence();
    BigInteger step = BigInteger.valueOf(identity.step());
    BigInteger next = identity.firstAfter(marks.get(sequence));
    long[] firsts = new long[shares.size()];
    for (int task = 0; task < firsts.length; task++) {
      firsts[task] = next.longValue();
      long needed = shares.get(task)[draw].unnumbered;
      if (needed > 0) {
        next = next.add(step.multiply(BigInteger.valueOf(needed)));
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

  private static Iterator<InternalRow> number(
      Iterator<InternalRow> rows, long[] next, long[] steps) {
    InternalRow numbers = new GenericInternalRow(next.length);
    JoinedRow joined = new JoinedRow();
    return Producer.of(
        () -> {
          if (!rows.hasNext()) {
            return null;
          }
          InternalRow row = rows.next();
          for (int draw = 0; draw < next.length; draw++) {
            if (row.isNullAt(draw)) {
              numbers.setLong(draw, next[draw]);
              next[draw] += steps[draw];
            } else {
              numbers.setLong(draw, row.getLong(draw));
            }
          }
          return joined.apply(numbers, row);
        });
  }

  @Override
  public void close() {
    staged.forEach(StagedSource::close);
  }

  /** What one task's rows need and bring, for one draw. */
  private static final class Share implements Serializable {
    private static final long serialVersionUID = 1L;

    private long unnumbered;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;

    static Iterator<Share[]> of(Iterator<InternalRow> rows, int draws) {
      Share[] shares = new Share[draws];
      Arrays.setAll(shares, draw -> new Share());
      while (rows.hasNext()) {
        InternalRow row = rows.next();
        for (int draw = 0; draw < draws; draw++) {
          shares[draw].add(row, draw);
        }
      }
      return Collections.singleton(shares).iterator();
    }

    private void add(InternalRow row, int draw) {
      if (row.isNullAt(draw)) {
        unnumbered++;
      } else {
        least = Math.min(least, row.getLong(draw));
        greatest = Math.max(greatest, row.getLong(draw));
      }
    }

    LongStream extremes() {
      return least <= greatest ? LongStream.of(least, greatest) : LongStream.empty();
    }
  }
}
