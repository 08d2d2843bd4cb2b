package io.hudisql.spark.ingest;

import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.difference.RowDifference;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The net changes of another Hudi table, found by comparing the file groups that they touched. */
public final class HudiSource implements Source {
  private final SparkSession session;
  private final Target table;
  private final String name;
  private final long maxCommits;
  private final Optional<String> startingVersion;
  private final boolean fromStreamer;
  private final boolean isNamed;

  public HudiSource(SparkSession session, SourceOptions options) throws IOException {
    this.session = session;
    String named =
        options
            .take("table", "path")
            .orElseThrow(() -> options.invalid("the option 'table' or 'path' is needed"));
    table = TableLookup.of(session, named, ReadNew.NAME).target();
    Optional<String> givenName = options.take("name");
    isNamed = givenName.isPresent();
    name = givenName.orElse("hudi:" + InputFile.withoutPassword(table.table().location()));
    maxCommits = options.limit("maxCommits");
    options.atMostOneOf("startAfterVersion", SourceOptions.FROM_STREAMER);
    startingVersion = options.take("startAfterVersion");
    fromStreamer = options.flag(SourceOptions.FROM_STREAMER, false);
    options.refuseRest("hudi");
    if (!table.schema().definition().hasMetaFields()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read changes",
          table.table().name(),
          "its rows have no identity, as meta fields are off");
    }
  }

  @Override
  public StructType schema() {
    return table
        .schema()
        .shownColumns()
        .asNullable()
        .add(RowDifference.CHANGE_TYPE, DataTypes.StringType);
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    return changes(intake).map(table.schema()::shown);
  }

  private Optional<LogicalPlan> changes(Intake intake) throws IOException {
    TableHandle source = HudiTable.from(table.table()).handle(session);
    Optional<Position> position = intake.position(name, Position.Kind.HUDI);
    Following following = intake.follow(source, name);
    if (!position.isPresent()) {
      // First, so that a cleaner which misses this keeps the version that is read next.
      following.begin(startingVersion.orElseGet(this::analysedVersion));
    }
    Versions versions = new Versions(source.latest());
    Succession.checkCurrent(versions.latest().definition());
    if (!table.schema().canRead(versions.latest().definition())) {
      throw intake.changed(name, "its columns changed after the statement was analysed");
    }
    Optional<HoodieInstant> start =
        position.isPresent()
            ? Optional.of(resumed(position.get().at(), intake, versions))
            : firstStart(intake, versions);
    position.ifPresent(stored -> following.standOn(stored.at()));
    Predicate<HoodieInstant> settled = Followers.settled(versions.latest());
    Optional<HoodieInstant> end =
        start.isPresent()
            ? versions.after(start.get()).stream()
                .filter(settled)
                .limit(maxCommits)
                .reduce((earlier, later) -> later)
            : versions.newestFirst().filter(settled).findFirst();
    Optional<String> reached = (end.isPresent() ? end : start).map(HoodieInstant::requestedTime);
    if (reached.isPresent() && !reached.equals(position.map(Position::at))) {
      intake.move(name, following.moveTo(reached.get()));
    }
    if (!end.isPresent()) {
      return Optional.empty();
    }
    if (start.isPresent()) {
      List<HoodieInstant> commits = versions.after(start.get());
      RowDifference difference =
          new RowDifference(
              session,
              table,
              start.map(versions::at),
              versions.at(end.get()),
              commits.subList(0, commits.indexOf(end.get()) + 1),
              group -> true);
      return Optional.of(QueryPlans.of(difference.netChanges()));
    }
    Snapshot whole =
        versions.at(end.get()).redefined(TableDefinition.from(table.schema().definition()));
    return Optional.of(
        Plans.append(
            Plans.project(table.columns(), table.scan(whole, ScanScope.unrecorded())),
            Collections.singletonList(
                Exprs.alias(Exprs.text("insert"), RowDifference.CHANGE_TYPE))));
  }

  private String analysedVersion() {
    return HudiTable.from(table.table())
        .snapshot()
        .commits()
        .lastInstant()
        .map(HoodieInstant::requestedTime)
        .orElse("0");
  }

  /** A version that has the rows of the position, and all its files. */
  private HoodieInstant resumed(String at, Intake intake, Versions versions) {
    return versions
        .find(at)
        .flatMap(
            version ->
                Stream.of(Followers.lastWithSameRows(versions, version), version)
                    .filter(versions::isWhole)
                    .findFirst())
        .orElseThrow(() -> missed(intake, name, "its version " + at + " was cleaned or is gone"));
  }

  /** In this order, since until the reset a scheduled run fails and cannot come between them. */
  private HudiSqlException missed(Intake intake, String position, String cause) {
    return intake.changed(
        position,
        String.format(
            "%s, so the deletes since then were missed. To resynchronise, "
                + "first delete the rows that came from it (if all did: TRUNCATE TABLE %s), then RESET POSITION %s ON %2$s, "
                + "and run this statement again%s. A reset alone would leave the deleted rows here for good",
            cause,
            intake.tableName(),
            Exprs.text(position).sql(),
            startingVersion.isPresent() || fromStreamer
                ? " without its option for where to start"
                : ""));
  }

  private Optional<HoodieInstant> firstStart(Intake intake, Versions versions) throws IOException {
    intake
        .positions(Position.Kind.HUDI)
        .forEach(
            (other, at) -> {
              if (isNamed || !other.startsWith("hudi:")) {
                return;
              }
              if (Succession.mayHaveBeenAt(versions.latest().definition(), other)) {
                throw missed(
                    intake,
                    other,
                    "it was replaced by a table with another key, partitioning or type");
              }
              if (versions.find(at).isPresent()) {
                throw intake.changed(
                    name,
                    "it has moved or is a copy. To go on from version "
                        + at
                        + ", set 'name' to '"
                        + other
                        + "'");
              }
            });
    if (fromStreamer) {
      String checkpoint = intake.streamerCheckpoint();
      if (!checkpoint.matches("\\d{14}(\\d{3})?")) {
        throw intake.foreignCheckpoint("a Hudi table");
      }
      return Optional.of(versions.asOf(checkpoint));
    }
    return startingVersion.map(versions::named);
  }
}
