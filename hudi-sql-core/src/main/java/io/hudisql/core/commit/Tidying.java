package io.hudisql.core.commit;

import io.hudisql.core.iceberg.IcebergSweep;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.Leftovers;
import io.hudisql.core.service.Upkeep;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.storage.Background;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.engine.EngineType;

/**
 * The upkeep that follows a commit. On an object store the statement does not wait for it, unless
 * earlier rounds were cut short or failed. Each step takes a hold of its own.
 */
final class Tidying {
  private static final String JOB = "upkeep";

  /** Two rounds' worth, and those of the writes that a round lets pass. */
  private static final int MOST_LEFTOVERS = 29;

  private final TableHandle handle;
  private final Path folder;
  private final TableLock lock;
  private final HudiEngine engine;
  private final String commit;

  Tidying(TableHandle handle, TableLock lock, HudiEngine engine, String commit) {
    this.handle = handle;
    this.folder = new Path(handle.location());
    this.lock = lock;
    this.engine = engine;
    this.commit = commit;
  }

  void run(boolean compactMetadata) throws IOException {
    if (Background.isRunning(folder, JOB)) {
      return;
    }
    Snapshot now = handle.recent();
    Leftovers leftovers = new Leftovers(now);
    Requests.Request<List<Upkeep.Step>> steps =
        () -> new Upkeep(now, engine).steps(compactMetadata, leftovers);
    if (!HadoopFiles.isObjectStore(handle.files()) || leftovers.countOfCommits() > MOST_LEFTOVERS) {
      sweep(leftovers);
      take(steps.run());
    } else if (engine.type() != EngineType.JAVA) {
      // Spark may be stopped as soon as the statement returns.
      take(steps.run());
      Background.start(folder, JOB, () -> sweep(leftovers));
    } else {
      Background.start(folder, JOB, () -> runInLulls(steps.run(), leftovers));
    }
  }

  /** A job of its own, since it falls due only once, and the other may be under way then. */
  void sweepIceberg() throws IOException {
    IcebergSweep sweep = new IcebergSweep(handle, lock);
    if (!HadoopFiles.isObjectStore(handle.files())) {
      sweep.keep(IcebergSweep.GRACE);
      return;
    }
    Background.start(
        folder,
        "sweep",
        () -> {
          Background.awaitLull(folder);
          if (isStillThere()) {
            sweep.keep(IcebergSweep.GRACE);
          }
        });
  }

  private void take(List<Upkeep.Step> steps) throws IOException {
    for (Upkeep.Step step : steps) {
      take(step);
    }
  }

  private void take(Upkeep.Step step) throws IOException {
    try (TableLock.Held held = lock.acquire()) {
      new Upkeep(handle.latest(), engine).take(step);
    }
  }

  private void runInLulls(List<Upkeep.Step> steps, Leftovers leftovers) throws IOException {
    for (Upkeep.Step step : steps) {
      Background.awaitLull(folder);
      if (!isStillThere()) {
        return;
      }
      take(step);
    }
    // They go last: while they are there, they show that a round has not come to its end.
    sweep(steps.isEmpty() ? leftovers : new Leftovers(handle.recent()));
  }

  /** A hold would put files into the folder of a table that has been dropped. */
  private boolean isStillThere() throws IOException {
    return handle.exists() && Commits.hasCompleted(handle.open(), commit);
  }

  private void sweep(Leftovers leftovers) throws IOException {
    lock.sweep();
    leftovers.removeThoseOfCommits();
  }
}
