package io.hudisql.table.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.table.protocol.SimulatedStore.StoredFile;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.NotStored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One history of several writers on one table. A commit is a file that is named after its
 * statement, as in Hudi, and after the number of commits that it saw. So two with one number are a
 * lost update.
 */
final class Simulation {
  private static final int STATEMENTS = 4;
  private static final long PATIENCE_MILLIS = 60_000;

  /** A mistake for the simulation to find. Each is made in what a writer's store tells it. */
  enum Bug {
    NONE,
    /** It proposes without heeding the promises of others. */
    IGNORES_PROMISES,
    /** It takes the proposal of a rival for none. */
    FORGETS_PROPOSALS,
    /** It goes on without publishing the entry of a writer that stopped. */
    SKIPS_PUBLISHING,
    /** It takes a request that timed out for one that failed. */
    TRUSTS_TIMEOUTS,
    /** It replaces the pointer whatever that has become. */
    IGNORES_TAGS
  }

  private final Scheduler scheduler = new Scheduler();
  private final Map<String, StoredFile> files = new TreeMap<>();
  private final Set<String> acknowledged = new TreeSet<>();
  private final Set<String> refused = new TreeSet<>();
  private final List<Byte> pointed = new ArrayList<>();
  private final boolean hasPointer;
  private final Random random;
  private final Bug bug;

  Simulation(long seed, Bug bug) {
    this.random = new Random(seed);
    this.bug = bug;
    hasPointer = seed % 2 == 1;
  }

  /** Returns how many statements were acknowledged. */
  int run() {
    int faults = new int[] {0, 5, 15, 40}[random.nextInt(4)];
    for (int number = 2 + random.nextInt(3); number > 0; number--) {
      Client writer = new Client("w" + number, faults);
      scheduler.start(random.nextInt(300), writer::runStatements);
    }
    scheduler.run();
    if (faults == 0) {
      assertThat(refused).as("statements that failed on a sound store").isEmpty();
    }

    long start = scheduler.now();
    scheduler.start(0, () -> new Client("last", 0).attempt("last", false));
    scheduler.run();
    assertThat(acknowledged).contains("last");
    assertThat(scheduler.now() - start).as("the last writer's wait").isLessThan(PATIENCE_MILLIS);
    check();
    return acknowledged.size();
  }

  private void check() {
    List<String[]> commits = commits().map(path -> path.split("/", -1)).toList();
    assertThat(commits.stream().map(commit -> Integer.parseInt(commit[1])))
        .as("what each commit saw")
        .containsExactlyElementsOf(IntStream.range(0, commits.size()).boxed().toList());
    List<String> applied = commits.stream().map(commit -> commit[2]).toList();
    assertThat(applied).as("applied once each").doesNotHaveDuplicates().containsAll(acknowledged);
    assertThat(applied).as("applied, though refused").noneMatch(refused::contains);
    assertThat(commits().map(path -> path.replace("commit", "index"))).allMatch(files::containsKey);
    assertThat(pointed).as("where the pointer went").isSorted();
    if (hasPointer) {
      assertThat(pointed).endsWith((byte) commits.size());
    }
  }

  private Stream<String> commits() {
    return files.keySet().stream().filter(path -> path.startsWith("commit/"));
  }

  private final class Client {
    private final String name;
    private final SimulatedStore store;
    private final CommitLog log;

    Client(String name, int faults) {
      this.name = name;
      Writer me = new Writer(new Random(random.nextLong()));
      store = new MistakenStore(me, faults);
      log = new CommitLog(store, me, 15_000);
      if (random.nextBoolean()) {
        log.expectEmpty();
      }
    }

    void runStatements() {
      try {
        for (int number = 0; number < STATEMENTS; number++) {
          attempt(name + "-" + number, random.nextInt(4) == 0);
          scheduler.sleep(random.nextInt(200));
        }
      } catch (SimulatedStore.Killed killed) {
        return;
      }
    }

    void attempt(String statement, boolean held) {
      if (random.nextInt(4) == 0) {
        log.expectLast("");
      }
      if (held) {
        hold(statement);
      } else {
        commit(statement, undisturbed -> entry(statement, count()));
      }
      if (random.nextInt(4) == 0) {
        despiteFailure(log::sweep);
      }
    }

    /** A holder reads once, and trusts that nobody has come in between. */
    private void hold(String statement) {
      try {
        try {
          log.hold(undisturbed -> new Entry(), Long.MAX_VALUE);
          log.sweep();
          long seen = count();
          if (commit(statement + "a", undisturbed -> entry(statement + "a", seen))) {
            log.confirmHold();
            commit(statement + "b", undisturbed -> entry(statement + "b", seen + 1));
          }
        } finally {
          if (random.nextBoolean()) {
            log.release();
          } else {
            log.letGo();
            despiteFailure(log::announceLetGo);
          }
        }
      } catch (IOException failure) {
        refused.add(statement);
      }
    }

    /** Nobody waits for these, or learns how they ended. */
    private void despiteFailure(Interrupts.Steps<IOException> steps) {
      try {
        steps.run();
      } catch (IOException unnoticed) {
        return;
      }
    }

    private boolean commit(String statement, CommitLog.Proposer proposer) {
      try {
        log.append(proposer, Long.MAX_VALUE);
        acknowledged.add(statement);
        return true;
      } catch (Undecided mayBeIn) {
        return false;
      } catch (IOException failure) {
        refused.add(statement);
        return false;
      }
    }

    private long count() throws IOException {
      return store.ask(() -> commits().count());
    }

    private Entry entry(String statement, long seen) {
      String path = "/%03d/%s".formatted(seen, statement);
      byte[] content = {1};
      Entry entry =
          new Entry()
              .then(Map.of("index" + path, content, "other" + path, content))
              .then("commit" + path, content);
      return hasPointer ? entry.thenPointer("pointer", new byte[] {(byte) (seen + 1)}) : entry;
    }
  }

  private final class MistakenStore extends SimulatedStore {
    private final Writer me;

    MistakenStore(Writer me, int faults) {
      super(Simulation.this.files, scheduler, random, faults);
      this.me = me;
    }

    @Override
    public Map<String, Long> listLog() throws IOException {
      Map<String, Long> names = super.listLog();
      if (bug == Bug.IGNORES_PROMISES) {
        names.keySet().removeIf(name -> name.endsWith(".promise") && !name.contains(me.id));
      }
      String highest = names.keySet().stream().max(String::compareTo).orElse("");
      if (bug == Bug.FORGETS_PROPOSALS && highest.endsWith(me.id + ".promise")) {
        long slot = Ballot.parse(highest).orElseThrow().slot;
        names
            .keySet()
            .removeIf(
                name -> !name.equals(highest) && Ballot.parse(name).orElseThrow().slot == slot);
      }
      return names;
    }

    @Override
    public void put(Map<String, byte[]> contents) throws IOException {
      try {
        super.put(contents);
      } catch (IOException failure) {
        throw bug == Bug.TRUSTS_TIMEOUTS ? new NotStored(failure) : failure;
      }
    }

    @Override
    String tagOf(String path) {
      return bug == Bug.IGNORES_TAGS ? "" : super.tagOf(path);
    }

    @Override
    void swap(String path, byte[] content) {
      pointed.add(content[0]);
      super.swap(path, content);
    }

    @Override
    public boolean isOverruled(Entry entry, long writtenAt) {
      return bug == Bug.SKIPS_PUBLISHING;
    }
  }
}
