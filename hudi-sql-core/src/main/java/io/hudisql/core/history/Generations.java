package io.hudisql.core.history;

import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * The versions of a table and of the tables whose place it has taken. An earlier table is opened
 * only if the question reaches back to it.
 */
public final class Generations {
  private final Versions current;

  public Generations(Versions current) {
    this.current = current;
  }

  /** A commit, and the versions of the folder that holds it. */
  public static final class Version {
    private final Versions among;
    private final HoodieInstant commit;

    private Version(Versions among, HoodieInstant commit) {
      this.among = among;
      this.commit = commit;
    }

    public Versions among() {
      return among;
    }

    public HoodieInstant commit() {
      return commit;
    }

    public Snapshot snapshot() {
      return among.at(commit);
    }
  }

  public List<Version> newestFirst(long limit) {
    List<Version> found = new ArrayList<>();
    search(
        versions -> {
          versions
              .newestFirst()
              .filter(commit -> versions == current || !givesWay(versions, commit))
              .limit(limit - found.size())
              .forEach(commit -> found.add(new Version(versions, commit)));
          return found.size() < limit ? Optional.empty() : Optional.of(found);
        });
    return found;
  }

  public Version named(String name) {
    return version(versions -> versions.find(name)).orElseThrow(() -> notFound("version " + name));
  }

  /** The last version by a time, which each table spells in its own zone. */
  public Version asOf(Function<Versions, String> time) {
    return version(versions -> versions.lastBy(time.apply(versions)))
        .orElseThrow(() -> notFound("version as early as " + time.apply(current)));
  }

  /** The oldest version from which on all can be read. */
  public Optional<HoodieInstant> earliest() {
    List<HoodieInstant> found = new ArrayList<>();
    search(
        versions -> {
          Optional<HoodieInstant> first =
              versions.earliest().filter(commit -> !givesWay(versions, commit));
          first.ifPresent(commit -> found.add(0, commit));
          return first.flatMap(versions::before);
        });
    return found.stream().findFirst();
  }

  /** Fails if the table was replaced after that instant, since its changes begin there. */
  public void checkChangesReach(String instant) {
    if (Succession.predecessorOf(current.latest().definition()).isPresent()
        && !current.lastBy(instant).isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read changes as early as " + instant,
          current.latest().definition().name(),
          "it has been replaced by a table with another key, partitioning or type since. Start at 'earliest'");
    }
  }

  private Optional<Version> version(Function<Versions, Optional<HoodieInstant>> lookup) {
    return search(versions -> lookup.apply(versions).map(commit -> new Version(versions, commit)));
  }

  /** Asks each table, newest first, until one answers. */
  private <T> Optional<T> search(Function<Versions, Optional<T>> question) {
    Optional<Versions> next = Optional.of(current);
    while (next.isPresent()) {
      Optional<T> answer = question.apply(next.get());
      if (answer.isPresent()) {
        return answer;
      }
      next = ReplacedTables.before(next.get().latest()).map(Versions::new);
    }
    return Optional.empty();
  }

  private static boolean givesWay(Versions versions, HoodieInstant commit) {
    return ReplacedTables.givesWay(versions.latest(), commit);
  }

  private HudiSqlException notFound(String what) {
    return current.notFound(what, earliest());
  }
}
