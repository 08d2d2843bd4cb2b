package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Queries;
import io.hudisql.spark.compat.Aggregates;
import io.hudisql.spark.difference.SourceChanges;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.storage.Interrupts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** The sources of one refresh, at their latest versions or at those that the view stands on. */
public final class Moment implements AutoCloseable {
  private final SparkSession session;
  private final Queries queries;
  private final Map<String, SourceChanges> sources;
  private final List<Runnable> releases;
  private final boolean isEarlier;

  /**
   * The latest versions.
   *
   * @param sources by their locations. A table that is not among them is read as it was analysed
   */
  public Moment(SparkSession session, Queries queries, Map<String, SourceChanges> sources) {
    this(session, queries, sources, new ArrayList<>(), false);
  }

  private Moment(
      SparkSession session,
      Queries queries,
      Map<String, SourceChanges> sources,
      List<Runnable> releases,
      boolean isEarlier) {
    this.session = session;
    this.queries = queries;
    this.sources = sources;
    this.releases = releases;
    this.isEarlier = isEarlier;
  }

  Moment earlier() {
    return new Moment(session, queries, sources, releases, true);
  }

  SourceChanges changesOf(HudiTable table) {
    return Objects.requireNonNull(sources.get(table.location()));
  }

  /** Nothing for a time before its first commit. */
  public Optional<HudiTable> versionOf(HudiTable table) {
    SourceChanges changes = sources.get(table.location());
    return changes == null
        ? Optional.of(table)
        : (isEarlier ? changes.earlier() : Optional.of(changes.latest()))
            .map(version -> table.pinned(version, ScanScope.unrecorded()));
  }

  /**
   * These columns of the rows that came and went, and their sign.
   *
   * @param watched other columns in which rows must agree if they are to cancel
   */
  LogicalPlan signedRows(HudiTable table, List<Attribute> given, List<Attribute> watched) {
    List<Attribute> columns = Shapes.both(given, watched);
    SourceChanges changes = changesOf(table);
    StructType read = Plans.empty(columns).schema();
    JavaRDD<InternalRow> rows = changes.signedRows(session, read);
    // Text and lists may be of any length. Spark then broadcasts them only once it has measured
    // them.
    long bytes =
        given.stream().allMatch(column -> UnsafeRow.isMutable(column.dataType()))
            ? 2 * changes.changedRows() * (read.defaultSize() + 2L * Long.BYTES)
            : Sessions.conf(session).defaultSizeInBytes();
    LogicalPlan plan = planOf(Shapes.withSign(columns), rows, bytes);
    return rows.getNumPartitions() == 1 ? Aggregates.inOneTask(plan) : plan;
  }

  /** Whether a join would shuffle its rows, so that it pays to read fewer. */
  boolean isLarge(Operator operator) {
    return bytesOf(operator) > Sessions.conf(session).autoBroadcastJoinThreshold();
  }

  /** The size of the tables that it reads. */
  long bytesOf(Operator operator) {
    return Scan.tablesOf(operator).mapToLong(table -> changesOf(table).tableBytes()).sum();
  }

  /** Whether one task may hold them in memory. */
  boolean areFew(Held rows) {
    return rows.bytes() <= Sessions.conf(session).autoBroadcastJoinThreshold();
  }

  LogicalPlan planOf(List<Attribute> columns, JavaRDD<InternalRow> rows, long bytes) {
    return Constructors.LINE.ofRows(session, columns, rows, bytes);
  }

  /** Computes the rows once, and notes which of these values they have. */
  Held hold(LogicalPlan rows, List<? extends Expression> values) {
    Held held = new Held(session, queries, rows, values);
    releases.add(held::close);
    return held;
  }

  /** The plan under new attributes, which say truly what may be NULL. */
  LogicalPlan analysed(List<? extends Expression> values, LogicalPlan rows) {
    return Held.analysed(session, values, rows);
  }

  @Override
  public void close() {
    Interrupts.despite(() -> releases.forEach(Runnable::run));
    releases.clear();
  }
}
