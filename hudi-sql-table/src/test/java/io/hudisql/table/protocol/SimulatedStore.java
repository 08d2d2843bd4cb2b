package io.hudisql.table.protocol;

import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.NotStored;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** One process's view of a store in memory. It freezes, dies, and loses requests and replies. */
class SimulatedStore implements Store {
  private static final int LONGEST_FREEZE_MILLIS = 60_000;

  @SuppressWarnings("ArrayRecordComponent") // Nothing compares them.
  record StoredFile(byte[] content, long time) {}

  /** Ends the process, past every handler. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  final Map<String, StoredFile> files;
  private final Scheduler scheduler;
  private final Random random;
  private final int faultsPerThousand;
  private boolean dead;

  SimulatedStore(
      Map<String, StoredFile> files, Scheduler scheduler, Random random, int faultsPerThousand) {
    this.files = files;
    this.scheduler = scheduler;
    this.random = random;
    this.faultsPerThousand = faultsPerThousand;
  }

  private boolean fault() {
    return random.nextInt(1000) < faultsPerThousand;
  }

  /** A request's way to the store, or its reply's way back. */
  private void travel() throws IOException {
    if (dead) {
      throw new Killed();
    }
    scheduler.sleep(fault() ? random.nextInt(LONGEST_FREEZE_MILLIS) : 1 + random.nextInt(30));
    if (fault()) {
      dead = random.nextInt(4) == 0;
      if (dead) {
        throw new Killed();
      }
      throw new IOException("503 Slow Down");
    }
  }

  <T> T ask(Supplier<T> question) throws IOException {
    travel();
    T answer = question.get();
    travel();
    return answer;
  }

  private void change(Runnable change) throws IOException {
    try {
      travel();
    } catch (IOException | Killed timedOut) {
      if (random.nextBoolean()) {
        scheduler.later(random.nextInt(random.nextBoolean() ? 300 : LONGEST_FREEZE_MILLIS), change);
      }
      throw timedOut;
    }
    change.run();
    travel();
  }

  @Override
  public Map<String, Long> listLog() throws IOException {
    return ask(
        () -> {
          Map<String, Long> names = new TreeMap<>();
          files.forEach(
              (path, file) -> {
                if (path.startsWith(LOG)) {
                  names.put(path.substring(LOG.length()), file.time);
                }
              });
          return names;
        });
  }

  @Override
  public Optional<byte[]> read(String path) throws IOException {
    return ask(() -> Optional.ofNullable(files.get(path)).map(StoredFile::content));
  }

  @Override
  public boolean exists(String path) throws IOException {
    return read(path).isPresent();
  }

  @Override
  public void expect(Collection<String> paths) {}

  @Override
  public void put(Map<String, byte[]> contents) throws IOException {
    List<String> paths = new ArrayList<>(contents.keySet());
    Collections.shuffle(paths, random);
    for (String path : paths) {
      byte[] content = contents.get(path);
      if (fault()) {
        throw new NotStored(new IOException("No space left"));
      }
      if (path.startsWith(LOG) && fault()) {
        // Some stores show a file as it grows.
        change(() -> store(path, Arrays.copyOf(content, content.length / 2), false));
      }
      change(() -> store(path, content, true));
    }
  }

  private void store(String path, byte[] content, boolean whole) {
    if (whole || !files.containsKey(path)) {
      files.put(path, new StoredFile(content, scheduler.now()));
    }
  }

  /** As an upload on a condition. */
  @Override
  public Requests.Request<Swap> readySwap(String path, byte[] content, long slot) {
    return () -> {
      String seen = ask(() -> tagOf(path));
      return () -> {
        AtomicBoolean made = new AtomicBoolean();
        change(
            () -> {
              if (tagOf(path).equals(seen)) {
                swap(path, content);
                made.set(true);
              }
            });
        return made.get();
      };
    };
  }

  /** Its content, as an object's tag is. */
  String tagOf(String path) {
    return files.containsKey(path) ? Arrays.toString(files.get(path).content) : "";
  }

  void swap(String path, byte[] content) {
    store(path, content, true);
  }

  @Override
  public void delete(Collection<String> paths) throws IOException {
    List<String> shuffled = new ArrayList<>(paths);
    Collections.shuffle(shuffled, random);
    for (String path : shuffled) {
      change(() -> files.remove(path));
    }
  }

  @Override
  public boolean isOverruled(Entry entry, long writtenAt) {
    return false;
  }

  @Override
  public long millis() {
    return scheduler.now();
  }

  @Override
  public void pause(long millis) {
    scheduler.sleep(millis);
  }
}
