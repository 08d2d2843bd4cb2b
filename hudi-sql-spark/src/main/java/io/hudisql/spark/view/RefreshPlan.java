package io.hudisql.spark.view;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.difference.SourceChanges;
import io.hudisql.spark.view.algebra.Layout;
import io.hudisql.spark.view.algebra.Merges;
import io.hudisql.spark.view.algebra.Moment;
import io.hudisql.spark.view.algebra.NotFollowed;
import io.hudisql.table.snapshot.CommitContents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What one attempt of a refresh does, and why. */
final class RefreshPlan implements AutoCloseable {
  static final String NAME = "REFRESH MATERIALIZED VIEW";

  /** As the result spells them, but for the case. */
  enum Method {
    NONE,
    INCREMENTAL,
    FULL;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final SparkSession session;
  private final Queries queries;
  private final ViewQuery query;
  private final Snapshot view;
  private final List<Backlog> backlogs;
  private final List<Moment> moments = new ArrayList<>();
  private boolean isRehearsed;
  private Method method = Method.NONE;
  private String reason = "no source has changed";

  RefreshPlan(SparkSession session, ViewQuery query, Snapshot view, List<Backlog> backlogs) {
    this.session = session;
    this.queries = new Queries(session);
    this.query = query;
    this.view = view;
    this.backlogs = backlogs;
  }

  /** Why the view's rows may be out of date whatever its sources' commits say. */
  static Optional<String> doubt(ViewQuery query, Snapshot view, List<Backlog> backlogs) {
    return Stream.concat(
            Stream.of(query.volatility(), foreignWrite(view)), backlogs.stream().map(Backlog::gap))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  /** Hudi's own writers know nothing of views. */
  private static Optional<String> foreignWrite(Snapshot view) {
    return view.commits()
        .getReverseOrderedInstants()
        .map(view::read)
        .filter(Commits::changesRows)
        .findFirst()
        .filter(commit -> commit.getMetadata(CommitContents.OPERATION) == null)
        .map(commit -> "another writer has changed the view");
  }

  /**
   * Chooses the method, and gives the statement that carries it out.
   *
   * @param forced a reason for a full refresh, if the caller has one
   * @param keysRepeat whether an earlier attempt has found several rows with one key
   */
  RowStatement statement(String name, Target target, Optional<String> forced, boolean keysRepeat) {
    RowStatement nothing = new RowStatement(name, target);
    Optional<String> doubt = forced.isPresent() ? forced : doubt(query, view, backlogs);
    if (!doubt.isPresent() && backlogs.stream().allMatch(backlog -> backlog.size() == 0)) {
      return nothing;
    }
    Optional<String> obstacle = doubt.isPresent() ? doubt : query.obstacle();
    if (obstacle.isPresent()) {
      return full(nothing, obstacle.get());
    }
    try {
      return incremental(nothing, query.layout(), keysRepeat);
    } catch (NotFollowed limit) {
      close();
      return full(nothing, limit.reason());
    }
  }

  /** Chooses the method without reading a row, and gives the queries that it would run. */
  List<LogicalPlan> rehearse(Target target, Optional<String> forced) {
    isRehearsed = true;
    List<LogicalPlan> last = new ArrayList<>();
    List<LogicalPlan> plans =
        queries.rehearse(
            () -> statement(NAME, target, forced, false).source().ifPresent(last::add));
    plans.addAll(last);
    return plans;
  }

  private RowStatement incremental(RowStatement nothing, Layout layout, boolean keysRepeat) {
    Map<String, SourceChanges> changes = bySource(Backlog::changes);
    Moment now = moment(changes);
    if (!layout.hasChanged(now)) {
      return following("which changed no column that it reads", nothing);
    }
    boolean adds = layout.adds(now);
    if (!adds && !layout.hasKey()) {
      throw new NotFollowed("it has no GROUP BY, and what it adds up cannot be subtracted");
    }
    SourceChanges stored = new SourceChanges(nothing.target().schema(), view);
    Costs costs = new Costs(session, layout, changes.values(), stored);
    Optional<String> dearer = costs.againstChanges(adds);
    if (!dearer.isPresent() && !isRehearsed) {
      dearer = costs.againstJoinedChanges(now, adds);
    }
    Optional<List<Integer>> columns =
        layout
            .updatedColumns(now)
            .filter(places -> !adds && !keysRepeat && places.size() < layout.valueCount());
    if (dearer.isPresent() && !(columns.isPresent() && costs.viewIsSmall())) {
      throw new NotFollowed(dearer.get());
    }
    // Set first, since finding the touched keys evaluates expressions.
    method = Method.INCREMENTAL;
    Merges merges = new Merges(layout, nothing, now);
    LongConsumer check = isRehearsed ? unknown -> {} : costs::checkKeys;
    if (adds) {
      return following("added to its counts and sums", merges.adding());
    }
    if (!columns.isPresent()) {
      return following("for which the touched keys are computed again", merges.recomputing(check));
    }
    return following(
        "for which only the columns that read the updated ones are computed again",
        dearer.isPresent()
            ? merges.updatingAll(columns.get())
            : merges.updating(columns.get(), check));
  }

  private RowStatement following(String how, RowStatement statement) {
    method = Method.INCREMENTAL;
    reason =
        backlogs.stream()
            .filter(backlog -> backlog.size() > 0)
            .map(backlog -> backlog + ", ")
            .collect(Collectors.joining("", "", how));
    return statement;
  }

  private RowStatement full(RowStatement nothing, String why) {
    method = Method.FULL;
    reason = why;
    Target target = nothing.target();
    LogicalPlan rows = Plans.prepare(session, wholeRows()).analyzed();
    return Inserts.overwrite(
        nothing.name(),
        target,
        new InsertedRows(session, target)
            .align(rows, Collections.emptyList(), false, Collections.emptyMap()),
        Exprs.TRUE);
  }

  /** All that the view is to store. */
  LogicalPlan wholeRows() {
    return query.rows(moment(bySource(Backlog::withoutChanges)));
  }

  private Map<String, SourceChanges> bySource(Function<Backlog, SourceChanges> changes) {
    return backlogs.stream()
        .collect(Collectors.toMap(backlog -> backlog.source.location(), changes));
  }

  private Moment moment(Map<String, SourceChanges> changes) {
    Moment moment = new Moment(session, queries, changes);
    moments.add(moment);
    return moment;
  }

  Method method() {
    return method;
  }

  String reason() {
    return reason;
  }

  @Override
  public void close() {
    moments.forEach(Moment::close);
  }
}
