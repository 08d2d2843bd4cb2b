package io.hudisql.core.commit;

import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.service.RecordIndexChanges;
import io.hudisql.core.service.Rollbacks;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.protocol.Undecided;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.exception.HoodieException;
import org.jspecify.annotations.Nullable;

/** Has a write's commit decided in the log, and learns the outcome whatever fails on the way. */
final class Decision {
  private final Transaction write;
  private final PendingWrite pending;
  private final TableHandle handle;
  private final TableLock lock;
  private final HudiEngine engine;
  private final MetadataTable.@Nullable Recorder ofNewTable;
  private @Nullable Completion proposed;
  private boolean metadataTouched;
  private boolean unknown;

  Decision(Transaction write, PendingWrite pending, TableLock lock, HudiEngine engine)
      throws IOException {
    this.write = write;
    this.pending = pending;
    this.handle = write.snapshot().handle();
    this.lock = lock;
    this.engine = engine;
    // Nobody else changes a table that is being made, so its request can overlap the write.
    ofNewTable =
        lock.hasMadeTable() && !write.storedDefinition().hasRowIndex()
            ? MetadataTable.ownRecorder(write.snapshot(), RecordIndexChanges.NONE)
            : null;
  }

  /** Returns once the commit shows. After a failure it never will, unless {@link #isUnknown}. */
  Completion make(List<WrittenFile> files) throws IOException {
    CommitOrder.awaitNextSecond(write.snapshot(), pending.time(), files);
    try {
      Optional<RecordIndexChanges> keys = write.indexChanges(files);
      if (keys.isPresent() && MetadataTable.isKeptByUs(write.snapshot())) {
        appendInOneStep(files, keys.get());
      } else {
        lock.holding(() -> appendAfterHudisWriter(files));
      }
    } catch (Undecided failure) {
      // The commit may show, and only the Iceberg files that follow it be missing.
      if (proposed == null || !proposed.publication().isPresent() || !hasCompleted()) {
        throw leave(failure);
      }
      proposed.doubtPublication();
    } catch (IOException | RuntimeException | Error failure) {
      if (proposed == null || !hasCompleted()) {
        throw failure;
      }
      proposed.doubtPublication();
    }
    if (hasLapsed()) {
      checkNoCleanerCame();
    }
    return Objects.requireNonNull(proposed);
  }

  private void appendInOneStep(List<WrittenFile> files, RecordIndexChanges keys)
      throws IOException {
    lock.append(
        undisturbed -> {
          if (undisturbed && ofNewTable != null && lock.hasMadeTable()) {
            return propose(complete(handle.recent(), files), ofNewTable);
          }
          MetadataTable.Recorder recorder = MetadataTable.ownRecorder(write.snapshot(), keys);
          Snapshot now = undisturbed ? handle.confirmed() : handle.latest();
          return propose(complete(now, files), recorder);
        });
  }

  private Entry appendAfterHudisWriter(List<WrittenFile> files) throws IOException {
    Completion checked = complete(handle.latest(), files);
    metadataTouched = true;
    Entry entry;
    try {
      entry = propose(checked, MetadataTable.hudisRecorder(engine));
    } catch (HoodieException failure) {
      // Hudi does not always say that the fence was what stopped it.
      lock.confirm();
      throw failure;
    }
    lock.append(undisturbed -> entry);
    return entry;
  }

  private Completion complete(Snapshot now, List<WrittenFile> files) throws IOException {
    if (hasLapsed()) {
      throw new LostRace("it was silent for so long that a cleaner may be rolling it back");
    }
    return new Completion(write, pending, now, files);
  }

  private Entry propose(Completion completion, MetadataTable.Recorder recorder) throws IOException {
    Entry entry = completion.entry(recorder);
    proposed = completion;
    return entry;
  }

  /** No cleaner rolls a compaction back. */
  private boolean hasLapsed() {
    return write.operation() != WriteOperationType.COMPACT && pending.heartbeat().hasLapsed();
  }

  /** Others may have published an entry of a frozen writer, and archived the commit since. */
  private boolean hasCompleted() {
    return !write.followsPlan()
        && findOut(() -> Commits.hasCompleted(handle.open(), pending.time()));
  }

  /**
   * Hudi's cleaner judges a heartbeat first and takes the lock after, and then rolls the instant
   * back even if it has completed. So beside Hudi's writers, a lapse leaves the outcome open.
   */
  private void checkNoCleanerCame() {
    Requests.Request<Boolean> stands =
        () -> {
          Snapshot now = handle.latest();
          now.deleteEchoes();
          return !new Rollbacks(now, engine).planned().contains(pending.time())
              && Commits.hasCompleted(now.metaClient(), pending.time());
        };
    if (lock.hasProvider() || !findOut(stands)) {
      throw leave(new IOException("its heartbeat lapsed as it was committed"));
    }
  }

  private boolean findOut(Requests.Request<Boolean> question) {
    try {
      return Interrupts.answerDespite(question::run);
    } catch (IOException | RuntimeException | Error failure) {
      throw leave(failure);
    }
  }

  private HudiSqlException leave(Throwable failure) {
    unknown = true;
    return ErrorClass.HUDI_COMMIT_UNKNOWN
        .with(handle.name(), pending.time(), String.valueOf(failure.getMessage()))
        .causedBy(failure);
  }

  /** Whether the commit may be in, so that nothing of it may be undone. */
  boolean isUnknown() {
    return unknown;
  }

  /** Whether Hudi's writer may have recorded the commit in the metadata table. */
  boolean hasTouchedMetadata() {
    return metadataTouched;
  }
}
