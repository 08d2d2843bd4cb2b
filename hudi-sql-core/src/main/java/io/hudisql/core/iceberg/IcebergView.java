package io.hudisql.core.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Entry;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Keeps a table's Iceberg metadata in step with its commits. Each version is decided in the commit
 * log, so no two writers make the same one. Most are made from what a commit's tasks report, and go
 * into that commit's entry. In any other case {@link #catchUp} compares the two tables.
 */
public final class IcebergView {
  /** Half of the time after which another writer takes over an entry. */
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final Cache<String, Known> KNOWN =
      Caffeine.newBuilder().maximumSize(200).softValues().build();

  private final TableHandle handle;
  private final TableLock lock;
  private final IcebergEngine engine;
  private final IcebergFolder folder;
  private boolean hasPublished;

  /** A version that has been published. It is the newest while the lock has the same streak. */
  private static final class Known {
    final IcebergVersion version;
    final Object streak;

    Known(IcebergVersion version, Object streak) {
      this.version = version;
      this.streak = streak;
    }
  }

  /** A version whose manifests are stored, for an entry that is about to be proposed. */
  public final class Publication {
    private final IcebergVersion version;
    private final Object streak = lock.streak();
    private final long since = System.nanoTime();

    private Publication(IcebergVersion version) {
      this.version = version;
    }

    public Entry after(Entry entry) throws IOException {
      return IcebergFolder.showing(version, entry);
    }

    /**
     * For an entry that is in. Returns false if its hint may have landed on top of a later one, as
     * some stores allow.
     */
    public boolean confirm() {
      if (System.nanoTime() - since > SLOW_NANOS) {
        forget(folder.location);
        return false;
      }
      remember(version, streak);
      return true;
    }

    public IcebergVersion version() {
      return version;
    }
  }

  public IcebergView(TableHandle handle, TableLock lock, IcebergEngine engine) throws IOException {
    this.handle = handle;
    this.lock = lock;
    this.engine = engine;
    folder = new IcebergFolder(handle);
  }

  /**
   * For a proposer: the version that shows the commit of this instant on top of {@code now}.
   * Nothing if it takes more than the reports of the groups that the commit changes.
   */
  public Optional<Publication> next(
      Snapshot now, String instant, IcebergLayout layout, List<ShownGroup> groups)
      throws IOException {
    Optional<IcebergVersion> last = remembered().filter(version -> version.hasCommitsOf(now));
    if (!last.isPresent()) {
      last = now.commits().empty() ? folder.newest() : folder.hinted();
    }
    if (!last.map(version -> version.hasCommitsOf(now) && version.leadsTo(layout))
            .orElse(now.commits().empty())
        || !groups.stream().allMatch(layout::agreesWithPath)) {
      return Optional.empty();
    }
    Manifests kept = last.isPresent() ? last.get().manifests(folder) : Manifests.NONE;
    Map<String, List<Listed>> before =
        kept.around(groups.stream().map(ShownGroup::key).collect(Collectors.toList()), folder);
    long number = IcebergVersion.numberAfter(last);
    Map<String, List<Listed>> changed = new HashMap<>();
    for (ShownGroup group : groups) {
      Optional<List<Listed>> files =
          Listed.after(
              before.getOrDefault(group.key(), Collections.emptyList()), group, layout, number);
      if (!files.isPresent()) {
        return Optional.empty();
      }
      changed.put(group.key(), files.get());
    }
    return Optional.of(
        new Publication(
            IcebergVersion.write(
                last, number, kept, changed, layout, Coverage.of(now, instant), folder)));
  }

  /** Returns a version that shows the table. It takes no request if this process knows of one. */
  public IcebergVersion catchUp(Snapshot recent) throws IOException {
    Optional<IcebergVersion> known = remembered();
    if (known.isPresent() && shows(known.get(), recent)) {
      return known.get();
    }
    Object streak = lock.streak();
    Optional<IcebergVersion> hinted = folder.hinted();
    if (hinted.isPresent() && shows(hinted.get(), handle.latest())) {
      remember(hinted.get(), streak);
      return hinted.get();
    }
    return mend(false);
  }

  /**
   * The same for the end of a statement. A version that no commit has brought has no upkeep after
   * it, so this sweeps if that is due.
   *
   * @param whole whether it takes nothing on trust
   */
  public IcebergVersion settle(Snapshot recent, boolean whole) throws IOException {
    IcebergVersion version = whole ? mend(true) : catchUp(recent);
    if (hasPublished && IcebergSweep.isDueAfter(version)) {
      new IcebergSweep(handle, lock).keep(IcebergSweep.GRACE);
    }
    return version;
  }

  /** The version after this one, if there is one by now. */
  public Optional<IcebergVersion> laterThan(IcebergVersion version) throws IOException {
    return folder.has(version.number + 1) ? folder.newest() : Optional.empty();
  }

  public boolean isNewest(IcebergVersion version) throws IOException {
    return folder.has(version.number) && !folder.has(version.number + 1);
  }

  public boolean isSwitchedOff() {
    return !handle.latest().definition().showsIceberg();
  }

  private boolean shows(IcebergVersion version, Snapshot snapshot) {
    return version.hasCommitsOf(snapshot)
        && version.hasColumnsOf(engine.layoutOf(snapshot.definition()));
  }

  private IcebergVersion mend(boolean whole) throws IOException {
    forget(folder.location);
    IcebergVersion version = lock.holding(() -> mendHeld(whole));
    // After a slow entry this process knows of no version.
    return !remembered().isPresent() && folder.has(version.number + 1)
        ? catchUp(handle.latest())
        : version;
  }

  private IcebergVersion mendHeld(boolean whole) throws IOException {
    Snapshot now = handle.latest();
    if (!now.definition().showsIceberg()) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          handle.name(), "its Iceberg metadata was switched off meanwhile");
    }
    IcebergLayout layout = engine.layoutOf(now.definition());
    // A listing grows with the versions of a day.
    Optional<IcebergVersion> hinted = folder.hinted();
    Optional<IcebergVersion> last = hinted.isPresent() && !whole ? hinted : folder.newest();
    Difference difference = Difference.between(last, now, layout, folder, whole);
    if (difference.isEmpty()
        && last.filter(version -> shows(version, now)).isPresent()
        && hinted.isPresent()) {
      remember(last.get(), lock.streak());
      return last.get();
    }
    long number = IcebergVersion.numberAfter(last);
    Map<String, List<Listed>> changed = new HashMap<>();
    difference.gone.forEach(group -> changed.put(group, Collections.emptyList()));
    for (ShownGroup group : engine.show(now, layout, difference.slices)) {
      changed.put(group.key(), Listed.after(Collections.emptyList(), group, layout, number).get());
    }
    return publish(
        IcebergVersion.write(
            last, number, difference.kept, changed, layout, Coverage.of(now), folder));
  }

  private IcebergVersion publish(IcebergVersion version) throws IOException {
    Publication publication = new Publication(version);
    // With a condition, no commit of Hudi's own writers can overrule the entry.
    String list = version.listPath().substring(folder.location.length() + 1);
    Entry entry = publication.after(new Entry()).whileExists(list);
    lock.append(undisturbed -> entry);
    publication.confirm();
    hasPublished = true;
    return version;
  }

  private Optional<IcebergVersion> remembered() {
    return Optional.ofNullable(KNOWN.getIfPresent(folder.location))
        .filter(known -> known.streak.equals(lock.streak()))
        .map(known -> known.version);
  }

  private void remember(IcebergVersion version, Object streak) {
    KNOWN
        .asMap()
        .merge(
            folder.location,
            new Known(version, streak),
            (old, now) ->
                old.streak.equals(streak) && old.version.number > version.number ? old : now);
  }

  static void forget(String location) {
    KNOWN.invalidate(location);
  }
}
