package io.hudisql.spark.ingest;

import com.fasterxml.jackson.core.type.TypeReference;
import io.hudisql.core.commit.CarriedMetadata;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.storage.Interrupts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** What one attempt of a statement takes from its sources. */
public final class Intake implements AutoCloseable {
  private final SparkSession session;
  private final Transaction transaction;

  private final Map<String, Position> moved = new TreeMap<>();
  private final Map<String, Object> lists = new TreeMap<>();
  private final List<Runnable> releases = new ArrayList<>();
  private @Nullable RowStatement feeding;
  private final Instant began = Instant.now();
  private final Map<String, FileLedger> ledgers = new TreeMap<>();
  private final List<Following> followed = new ArrayList<>();
  private final Map<Source, Optional<LogicalPlan>> taken = new HashMap<>();
  private final Set<Source> withMetadata = new HashSet<>();
  private final Map<Source, Rereading> described = new LinkedHashMap<>();
  private final List<Runnable> lastSteps = new ArrayList<>();
  private Supplier<Map<String, Roaring64NavigableMap>> rejectedLines = Collections::emptyMap;
  private boolean leavesNoTrace;
  private boolean fillsView;

  public Intake(SparkSession session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
  }

  /** One that tells its sources nothing. */
  public static Intake forDryRun(SparkSession session, Transaction transaction) {
    Intake intake = new Intake(session, transaction);
    intake.leavesNoTrace = true;
    return intake;
  }

  /** The statement with each {@code read_new} replaced by its source's new rows. */
  public RowStatement feed(RowStatement statement) {
    feeding = statement;
    RowStatement fed =
        statement
            .rewriteReads(Intake::refuseLimit)
            .rewriteReads(this::noteMetadata)
            .rewriteReads(
                node ->
                    ReadNew.sourceOf(node)
                        .map(
                            source ->
                                taken
                                    .computeIfAbsent(source, this::take)
                                    .map(rows -> standingFor(node, rows))
                                    .orElseGet(() -> Plans.empty(Plans.output(node))))
                        .orElse(node));
    // Whichever interface a statement has come by, it meets a materialized view's refusal here.
    if (!fillsView && !(fed.clauses().isEmpty() && fed.removed().equals(Exprs.FALSE))) {
      MaterializedViews.refuse(snapshot().definition(), fed.name());
    }
    return fed;
  }

  private LogicalPlan noteMetadata(LogicalPlan node) {
    ReadNew.sourceOf(node)
        .filter(source -> node.output().size() > source.schema().length())
        .ifPresent(withMetadata::add);
    return node;
  }

  /** Whether the statement reads the source's {@code _metadata}. */
  public boolean readsMetadataOf(Source source) {
    return withMetadata.contains(source);
  }

  public void mayReject(Source source, Rereading records) {
    described.put(source, records);
  }

  /** What the sources have said by {@link #mayReject}. */
  Map<Source, Rereading> described() {
    return described;
  }

  /** Has a step run once it is known which records are rejected. It may still change a list. */
  public void beforeFinishing(Runnable step) {
    lastSteps.add(step);
  }

  void noteRejects(HeldRecords records) {
    rejectedLines = records::rejectedLines;
  }

  /** By file, as a {@link Rejects#RECORD} has them. */
  Map<String, Roaring64NavigableMap> rejectedLines() {
    return rejectedLines.get();
  }

  /** Makes {@link #feed} give these rows in place of the source's batch. */
  void replace(Source source, LogicalPlan rows) {
    taken.put(source, Optional.of(rows));
  }

  private static LogicalPlan refuseLimit(LogicalPlan node) {
    LogicalPlan below = node instanceof LocalLimit ? ((LocalLimit) node).child() : node;
    while (below != node && (below instanceof Project || below instanceof SubqueryAlias)) {
      below = below.children().head();
    }
    if (below != node && ReadNew.sourceOf(below).isPresent()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          ReadNew.NAME,
          "the rows past a LIMIT would count as read. Cap it by an option such as 'maxFiles' or 'maxRecords'");
    }
    return node;
  }

  /** The statement with no source touched. Unlike an empty relation, this survives optimization. */
  public static RowStatement withoutRows(SparkSession session, RowStatement statement) {
    return statement.rewriteReads(
        node ->
            ReadNew.sourceOf(node).isPresent()
                ? Constructors.LINE.ofRows(
                    session, Plans.output(node), Sessions.context(session).emptyRDD(), 1)
                : node);
  }

  private Optional<LogicalPlan> take(Source source) {
    try {
      return source.take(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows under the attributes of the relation, by position. */
  static LogicalPlan standingFor(LogicalPlan relation, LogicalPlan rows) {
    List<Attribute> given = Plans.output(rows);
    List<Alias> columns = new ArrayList<>();
    for (Attribute wanted : Plans.output(relation)) {
      columns.add(Exprs.standingFor(given.get(columns.size()), wanted));
    }
    return Plans.project(columns, rows);
  }

  /** Hands the new positions to the transaction. Until now nothing has been written. */
  public void finish() throws IOException {
    lastSteps.forEach(Runnable::run);
    for (Map.Entry<String, FileLedger> ledger : ledgers.entrySet()) {
      if (ledger.getValue().hasAddedAnyLeft()) {
        throw differentEnds(ledger.getKey());
      }
      ledger.getValue().save(Instant.now()).ifPresent(position -> move(ledger.getKey(), position));
    }
    for (Map.Entry<String, Position> position : moved.entrySet()) {
      Object list = lists.get(position.getKey());
      if (list != null) {
        position.getValue().with(LedgerFolder.LIST, new LedgerFolder(snapshot()).add(list));
      }
      transaction.positions().put(position.getKey(), position.getValue().toJson());
    }
  }

  /** Tells the tables that were read how the attempt ended. It never fails. */
  @Override
  public void close() {
    Interrupts.despite(
        () -> {
          Following.finishAll(followed, transaction.version().isPresent());
          releases.forEach(Runnable::run);
        });
  }

  /** Has what a source holds on executors released when the attempt ends. */
  public void atEnd(Runnable release) {
    releases.add(release);
  }

  /** The statement that is being fed. */
  public RowStatement statement() {
    return Objects.requireNonNull(feeding);
  }

  /** The rows of the statement's own table, as the attempt sees them. */
  public LogicalPlan scan(Target table) {
    return table.scan(snapshot(), ScanScope.recordedIn(transaction.footprint()));
  }

  /** Whether the table has the position of another source. */
  public boolean hasSourceBesides(String name) throws IOException {
    return transaction.positions().all().keySet().stream()
        .anyMatch(other -> !other.equals(name) && !other.equals(Outbox.POSITION));
  }

  /** Evaluates the rows once, and keeps them on executors until the attempt ends. */
  Dataset<Row> held(Dataset<Row> rows) {
    List<Attribute> columns = Plans.output(QueryPlans.of(rows));
    StagedSource held = new StagedSource(new Queries(session), QueryPlans.of(rows), columns);
    atEnd(held::close);
    return QueryPlans.dataset(session, Plans.project(columns, held.plan()));
  }

  /** Says that the attempt gives a materialized view the rows of its query. */
  void fillView() {
    fillsView = true;
  }

  void forget(String position) throws IOException {
    transaction.positions().remove(position);
  }

  Instant began() {
    return began;
  }

  Following follow(TableHandle source, String name) {
    Following following =
        new Following(source.location(), snapshot().handle(), name, !leavesNoTrace);
    followed.add(following);
    return following;
  }

  public String tableName() {
    return snapshot().definition().name();
  }

  /** Where the statement starts in a source. */
  Optional<Position> position(String name, Position.Kind kind) throws IOException {
    Optional<Position> position =
        transaction.positions().get(name).map(text -> Position.parse(snapshot(), text));
    if (position.isPresent() && position.get().kind() != kind) {
      throw changed(name, "that name belongs to a source of another format");
    }
    return position;
  }

  /** Where the table stands in each source of a kind. */
  Map<String, String> positions(Position.Kind kind) throws IOException {
    Map<String, String> found = new TreeMap<>();
    transaction
        .positions()
        .all()
        .forEach(
            (name, text) -> {
              Position position = Position.parse(snapshot(), text);
              if (position.kind() == kind) {
                found.put(name, position.at());
              }
            });
    return found;
  }

  void move(String name, Position position) {
    Position earlier = moved.put(name, position);
    if (earlier != null && !earlier.toJson().equals(position.toJson())) {
      throw differentEnds(name);
    }
  }

  /** The same, with what is too large to repeat in each commit. */
  void move(String name, Position position, Object list) {
    move(name, position);
    Object earlier = lists.put(name, list);
    if (earlier != null && !earlier.equals(list)) {
      throw differentEnds(name);
    }
  }

  /** For a position that has been moved. */
  void replaceList(String name, @Nullable Object list) {
    Objects.requireNonNull(moved.get(name)).remove(LedgerFolder.LIST);
    lists.compute(name, (same, earlier) -> list);
  }

  <T> T listOf(Position position, TypeReference<T> type) throws IOException {
    return new LedgerFolder(snapshot()).read(LedgerFolder.listOf(position), type);
  }

  private static HudiSqlException differentEnds(String name) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(
        ReadNew.NAME,
        "two of them read "
            + name
            + " to different ends. Use one, in a WITH clause, or give each a 'name'");
  }

  /** The files that the table has loaded under this name. */
  public FileLedger ledger(String name) throws IOException {
    FileLedger ledger = ledgers.get(name);
    if (ledger == null) {
      ledger =
          new FileLedger(
              snapshot(), Sessions.hadoopConf(session), position(name, Position.Kind.FILES));
      ledgers.put(name, ledger);
    }
    return ledger;
  }

  /** Where Hudi Streamer stopped writing this table. */
  public String streamerCheckpoint() {
    Map<String, String> carried = CarriedMetadata.of(snapshot());
    return Stream.of(CarriedMetadata.STREAMER_CHECKPOINT, CarriedMetadata.OLD_STREAMER_CHECKPOINT)
        .map(carried::get)
        .filter(checkpoint -> checkpoint != null && !checkpoint.isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                ErrorClass.HUDI_INVALID_ARGUMENT.with(
                    SourceOptions.FROM_STREAMER,
                    snapshot().definition().name() + " has no checkpoint of Hudi Streamer"));
  }

  public HudiSqlException foreignCheckpoint(String source) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(
        SourceOptions.FROM_STREAMER,
        "the checkpoint '" + streamerCheckpoint() + "' is not one of " + source);
  }

  public HudiSqlException changed(String source, String how) {
    return ErrorClass.HUDI_SOURCE_CHANGED.with(source, tableName(), how);
  }

  private Snapshot snapshot() {
    return transaction.snapshot();
  }
}
