package io.hudisql.spark.ingest;

import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.history.FollowerRecords;
import io.hudisql.core.history.FollowerRecords.Entry;
import io.hudisql.core.history.FollowerRecords.Follower;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a Hudi table where one of its followers stands, so that cleaning spares that version.
 * Nothing here fails: a source that may only be read can still be followed.
 */
public final class Following {
  private static final Logger LOG = LoggerFactory.getLogger(Following.class);
  private static final String SOURCE = "source";

  private final String source;
  private final Configuration conf;
  private final Follower follower;
  private final String followerName;
  private final String position;
  private final List<Entry> earlier = new ArrayList<>();
  private final List<Entry> beginning = new ArrayList<>();
  private boolean tells;
  private @Nullable String reached;

  /**
   * @param tells false to write nothing
   */
  Following(String source, TableHandle table, String position, boolean tells) {
    this.source = source;
    this.conf = table.conf();
    this.followerName = InputFile.withoutPassword(table.name());
    this.position = position;
    this.follower = follower(table, position);
    this.tells = tells;
  }

  private static Follower follower(TableHandle table, String position) {
    return new Follower(
        InputFile.withoutPassword(table.name()),
        InputFile.withoutPassword(table.location()),
        position);
  }

  /** Before a first read, which needs no version older than this one. */
  void begin(String version) {
    tell(
        records -> {
          earlier.addAll(records.of(follower));
          beginning.add(records.add(follower, version, true));
        });
  }

  void standOn(String version) {
    tell(
        records -> {
          earlier.addAll(records.of(follower));
          if (earlier.stream().noneMatch(entry -> entry.standsOn(version))) {
            earlier.add(records.add(follower, version, false));
          }
        });
  }

  /** The position to commit. The source learns of it once it is in. */
  Position moveTo(String version) {
    reached = version;
    return new Position(Position.Kind.HUDI, version)
        .with(SOURCE, InputFile.withoutPassword(source));
  }

  static void finishAll(List<Following> all, boolean committed) {
    try {
      Requests.forEach(all, following -> following.finish(committed));
    } catch (IOException cancelled) {
      LOG.warn("Could not tell every source where its follower stands", cancelled);
    }
  }

  private void finish(boolean committed) {
    String version = reached;
    tell(
        records -> {
          if (committed && version != null && !isRecorded(version)) {
            records.add(follower, version, false);
            records.remove(earlier);
          }
          records.remove(beginning);
        });
  }

  private boolean isRecorded(String version) {
    return !earlier.isEmpty() && earlier.stream().allMatch(entry -> entry.standsOn(version));
  }

  private void leave() {
    tell(records -> records.remove(records.of(follower)));
  }

  /** Lets go of one source, given the table as it was with that position. */
  public static void afterReset(Snapshot before, String name) {
    forEachSource(
        before.handle(),
        () -> Optional.of(before),
        name::equals,
        (following, at) -> following.leave());
  }

  /** Lets go of every source. The table's files may be damaged or gone. */
  public static void beforeDrop(TableHandle table) {
    forEachSource(
        table, () -> withPositions(table), name -> true, (following, at) -> following.leave());
  }

  /** Tells every source of the table's new name and location. */
  public static void afterRename(TableHandle old, TableHandle renamed) {
    forEachSource(
        renamed,
        () -> withPositions(renamed),
        name -> true,
        (following, at) -> following.takeOver(old, at));
  }

  private void takeOver(TableHandle old, String version) {
    tell(
        records -> {
          List<Entry> stale = records.of(follower(old, position));
          // Without any, the source may be gone, and a record would make its folder again.
          if (!stale.isEmpty()) {
            records.add(follower, version, false);
            records.remove(stale);
          }
        });
  }

  private static Optional<Snapshot> withPositions(TableHandle table) throws IOException {
    return CarriedPositions.mayBeIn(table) ? Optional.of(table.latest()) : Optional.empty();
  }

  private static void forEachSource(
      TableHandle table,
      Callable<Optional<Snapshot>> state,
      Predicate<String> names,
      BiConsumer<Following, String> action) {
    try {
      Optional<Snapshot> snapshot = state.call();
      if (!snapshot.isPresent()) {
        return;
      }
      CarriedPositions.of(snapshot.get())
          .forEach(
              (name, text) -> {
                // A position without a source was stored before tables had followers.
                Position stored = Position.parse(snapshot.get(), text);
                if (names.test(name) && stored.get(SOURCE).isTextual()) {
                  action.accept(
                      new Following(stored.get(SOURCE).asText(), table, name, true), stored.at());
                }
              });
    } catch (Exception unreadable) {
      LOG.warn("Could not tell the sources of {} what became of it", table.name(), unreadable);
    }
  }

  private interface Telling {
    void in(FollowerRecords records) throws IOException;
  }

  private void tell(Telling telling) {
    try {
      if (tells) {
        telling.in(new FollowerRecords(source, conf));
      }
    } catch (IOException | RuntimeException | FSError refused) {
      tells = false;
      LOG.warn(
          "Could not tell {} where {} stands, so its cleaning may not wait: {}",
          InputFile.withoutPassword(source),
          followerName,
          InputFile.withoutPassword(refused.toString()));
    }
  }
}
