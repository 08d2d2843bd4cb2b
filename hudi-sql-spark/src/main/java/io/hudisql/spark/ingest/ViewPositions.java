package io.hudisql.spark.ingest;

import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.SparkSession;

/** The version of each Hudi table that a materialized view stands on. */
public final class ViewPositions {
  /** The version of a table without commits. */
  public static final String NO_VERSION = "0";

  private static final String PLAN = "plan";
  private static final String SETTLED = "settled";

  private final Intake intake;
  private final Set<String> unread;
  private final String plan;

  /** Where a view stands in one table. */
  public static final class Stand {
    public final String version;

    /** Tells apart the plans that a view's rows may have been computed by. */
    public final String plan;

    /** False if a commit that was pending then may since have taken its place before it. */
    public final boolean isSettled;

    private Stand(Position position) {
      version = position.at();
      plan = position.get(PLAN).asText();
      isSettled = position.get(SETTLED).asBoolean();
    }
  }

  /** For an attempt that fills the view by this plan. */
  public ViewPositions(Intake intake, String plan) throws IOException {
    this.intake = intake;
    this.plan = plan;
    unread = new HashSet<>(intake.positions(Position.Kind.HUDI).keySet());
    intake.fillView();
  }

  public static Optional<Stand> of(Snapshot view, HudiTable source) throws IOException {
    return Optional.ofNullable(CarriedPositions.of(view).get(nameOf(source)))
        .map(text -> new Stand(Position.parse(view, text)));
  }

  private static String nameOf(HudiTable source) {
    return "hudi:" + InputFile.withoutPassword(source.location());
  }

  /** Asks each source's cleaning to wait for the view, and takes its latest snapshot. */
  public List<Followed> follow(SparkSession session, Collection<HudiTable> sources)
      throws IOException {
    List<Requests.Request<Followed>> requests = new ArrayList<>();
    for (HudiTable source : sources) {
      String name = nameOf(source);
      TableHandle handle = source.handle(session);
      Following following = intake.follow(handle, name);
      Optional<Position> position = intake.position(name, Position.Kind.HUDI);
      unread.remove(name);
      requests.add(
          () -> {
            if (!position.isPresent()) {
              // First, so that a cleaner which misses this keeps the version that is read next.
              following.begin(
                  versionOf(source.snapshot())
                      .map(HoodieInstant::requestedTime)
                      .orElse(NO_VERSION));
            }
            Requests.Reply<Snapshot> latest = Requests.send(handle::latest);
            position.ifPresent(stored -> following.standOn(stored.at()));
            return new Followed(name, following, latest.get());
          });
    }
    return Requests.map(requests, Requests.Request::run);
  }

  private static Optional<HoodieInstant> versionOf(Snapshot table) {
    return table.commits().empty()
        ? Optional.empty()
        : new Versions(table).newestFirst().findFirst();
  }

  /** Drops the positions in tables that the query no longer reads. */
  public void leaveOthers() throws IOException {
    for (String name : unread) {
      intake.forget(name);
    }
  }

  /** A table that the attempt reads. */
  public final class Followed {
    public final Snapshot latest;
    private final String name;
    private final Following following;

    private Followed(String name, Following following, Snapshot latest) {
      this.name = name;
      this.following = following;
      this.latest = latest;
    }

    /** Makes the commit say that the view stands on {@link #latest}. */
    public void reach() {
      Optional<HoodieInstant> version = versionOf(latest);
      intake.move(
          name,
          following
              .moveTo(version.map(HoodieInstant::requestedTime).orElse(NO_VERSION))
              .with(PLAN, plan)
              .with(SETTLED, version.map(Followers.settled(latest)::test).orElse(true)));
    }
  }
}
