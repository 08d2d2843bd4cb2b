package io.hudisql.spark.view;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.ddl.ReplaceRowsCommand;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.view.RefreshPlan.Method;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Refreshes one view, in a session that has the view's settings. */
final class Refresh {
  private final SparkSession session;
  private final HudiTable view;
  private final ViewQuery query;
  private final boolean keepsColumns;
  private @Nullable RefreshPlan plan;
  private boolean keysRepeat;

  Refresh(SparkSession own, HudiTable view) {
    session = own;
    this.view = view;
    query = ViewQuery.of(own, view);
    StructType stored = view.tableSchema().columns();
    keepsColumns = query.stored().schema().asNullable().sameType(stored);
  }

  static List<Backlog> backlogs(
      ViewQuery query, Snapshot view, Function<HudiTable, Snapshot> latest) throws IOException {
    List<Backlog> backlogs = new ArrayList<>();
    for (HudiTable source : query.sources()) {
      backlogs.add(new Backlog(view, query.fingerprint(), source, latest.apply(source)));
    }
    return backlogs;
  }

  /** Returns the method, the reason and the counts. */
  Row run(boolean full, StatementMetrics metrics) throws IOException {
    RowCounts counts = commitSomehow(forced(full), metrics);
    RefreshPlan done = Objects.requireNonNull(plan);
    List<Object> row = new ArrayList<>(Arrays.asList(done.method().word(), done.reason()));
    row.addAll(counts.byName().values());
    return RowFactory.create(row.toArray());
  }

  /** Takes a more general way if a quicker one turns out not to fit the rows. */
  private RowCounts commitSomehow(Optional<String> forced, StatementMetrics metrics)
      throws IOException {
    try {
      return commit(forced, metrics);
    } catch (Exception failure) {
      if (forced.isPresent() || plan == null || plan.method() != Method.INCREMENTAL) {
        throw failure;
      }
      if (!keysRepeat
          && HudiSqlException.within(failure)
              .filter(error -> error.errorClass() == ErrorClass.MERGE_CARDINALITY_VIOLATION)
              .isPresent()) {
        keysRepeat = true;
        return commitSomehow(forced, metrics);
      }
      if (!isOfAValue(failure)) {
        throw failure;
      }
      // It pairs rows of two versions, which the query itself never does.
      return commit(Optional.of("an expression failed on the changed rows"), metrics);
    }
  }

  private Optional<String> forced(boolean full) {
    return full
        ? Optional.of("the statement says FULL")
        : Optional.of("the keys of its sources, or its plan, have changed")
            .filter(why -> !keepsColumns);
  }

  /** Such as an overflow, a division by zero or {@code raise_error}. */
  private static boolean isOfAValue(Exception failure) {
    return !HudiSqlException.within(failure).isPresent()
        && ExceptionUtils.getThrowableList(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof ArithmeticException
                        || (cause instanceof RuntimeException && cause instanceof SparkThrowable)
                        || (cause.getClass() == RuntimeException.class
                            && cause.getCause() == null));
  }

  private RowCounts commit(Optional<String> forced, StatementMetrics metrics) throws IOException {
    Target target = target();
    try {
      return new StatementRun(session, new RowStatement(name(), target), metrics)
          .chosenBy(
              (intake, snapshot) -> {
                release();
                FollowedSources sources = new FollowedSources(session, query, intake);
                RefreshPlan next =
                    new RefreshPlan(
                        session, query, snapshot, backlogs(query, snapshot, sources::latest));
                plan = next;
                RowStatement statement = next.statement(name(), target, forced, keysRepeat);
                if (next.method() != Method.NONE) {
                  sources.reach();
                }
                return statement;
              })
          .commit();
    } finally {
      release();
    }
  }

  private void release() {
    if (plan != null) {
      plan.close();
    }
  }

  /** Readers of changes know by this name that a commit has replaced columns. */
  private String name() {
    return keepsColumns ? RefreshPlan.NAME : ReplaceRowsCommand.WITH_ROWS;
  }

  private Target target() {
    if (keepsColumns) {
      return new Target(HudiTables.relation(view));
    }
    CatalogTable bare =
        CatalogTables.describe(
            CatalogTables.name("hudi", view.location()),
            "hudi",
            CatalogStorageFormat.empty(),
            new StructType(),
            Collections.emptyList(),
            Collections.emptyMap());
    TableRequest request = new TableRequest(session, bare, query.stored());
    return new Target(
        HudiTables.relation(ReplaceRowsCommand.withColumnsOf(session, view, request)));
  }

  /** What a refresh would do now, and the queries that it would run. It reads no rows. */
  String explain(boolean full, ExplainMode mode) throws IOException {
    List<Backlog> backlogs = backlogs(query, view.snapshot(), HudiTable::snapshot);
    StringBuilder text = new StringBuilder(RefreshPlan.NAME + " " + view.name());
    try (RefreshPlan next = new RefreshPlan(session, query, view.snapshot(), backlogs)) {
      List<LogicalPlan> plans = next.rehearse(target(), forced(full));
      text.append("\nMethod: ").append(next.method().word());
      text.append("\nReason: ").append(next.reason());
      text.append("\nIncremental: ")
          .append(
              query
                  .obstacle()
                  .map(why -> "never, as " + why)
                  .orElseGet(() -> query.layout().toString()));
      for (Backlog backlog : backlogs) {
        text.append("\nUnread: ").append(backlog);
      }
      for (LogicalPlan each : plans) {
        text.append("\n== A query of the refresh, as planned before its changes are read ==\n")
            .append(Plans.prepare(session, each).explainString(mode));
      }
    }
    return text.toString();
  }
}
