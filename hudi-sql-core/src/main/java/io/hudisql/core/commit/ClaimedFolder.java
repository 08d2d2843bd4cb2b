package io.hudisql.core.commit;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.service.Heartbeat;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.storage.Storage;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An empty folder taken for a new table. Unless it is kept, closing leaves it as it was found.
 * Until then a claim file, touched like a heartbeat, makes other statements that create the table
 * wait.
 */
public final class ClaimedFolder implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimedFolder.class);
  private static final long BEAT_MILLIS = 30_000;
  private static final long PAUSE_MILLIS = 100;

  /** Sorts before the claim that takes its place, so that a listing meets one of the two. */
  private static final String BID = "bid-";

  private final HoodieStorage storage;
  private final StoragePath folder;
  private final boolean existed;
  private final Heartbeat claim;
  private boolean kept;

  private ClaimedFolder(HoodieStorage storage, StoragePath folder, boolean existed)
      throws IOException {
    this.storage = storage;
    this.folder = folder;
    this.existed = existed;
    this.claim = new Heartbeat(storage, claimFile(folder), BEAT_MILLIS);
  }

  /**
   * Waits until nobody else is creating a table in the folder, then claims it.
   *
   * @return nothing if the folder holds a table
   */
  public static Optional<ClaimedFolder> claim(TableHandle table) throws IOException {
    HoodieStorage storage = Storage.open(table.location(), table.conf());
    StoragePath folder = new StoragePath(table.location());
    // A rival makes the claim's folders a moment before the claim, so one look does not settle it.
    for (int looks = 0; looks < 3; looks++) {
      boolean existed = storage.exists(folder);
      if (isVacant(storage, folder) && createClaim(storage, claimFile(folder))) {
        return Optional.of(new ClaimedFolder(storage, folder, existed));
      }
      boolean holdsTable = table.exists();
      if (!isClaimed(storage, folder) && holdsTable) {
        return Optional.empty();
      }
      pause();
      while (isClaimed(storage, folder)) {
        looks = 0;
        pause();
      }
    }
    throw ErrorClass.HUDI_LOCATION_IN_USE.with(
        table.name(), table.location(), "the folder is not empty");
  }

  /** The tasks of a cancelled CREATE TABLE may leave their markers after its folder has gone. */
  private static boolean isVacant(HoodieStorage storage, StoragePath folder) throws IOException {
    StoragePath markers = new StoragePath(folder, HoodieTableMetaClient.TEMPFOLDER_NAME);
    return Storage.list(storage, folder).isEmpty()
        || (storage.exists(markers) && !hasFiles(storage, folder, markers));
  }

  private static boolean hasFiles(HoodieStorage storage, StoragePath folder, StoragePath except)
      throws IOException {
    List<StoragePathInfo> entries = Storage.list(storage, folder);
    if (entries.stream().anyMatch(StoragePathInfo::isFile)) {
      return true;
    }
    for (StoragePathInfo entry : entries) {
      if (!entry.getPath().toUri().getPath().equals(except.toUri().getPath())
          && hasFiles(storage, entry.getPath(), except)) {
        return true;
      }
    }
    return false;
  }

  private static StoragePath claimFile(StoragePath folder) {
    return new StoragePath(folder, HoodieTableMetaClient.METAFOLDER_NAME + "/hudi-sql/claimed");
  }

  private static boolean createClaim(HoodieStorage storage, StoragePath claim) throws IOException {
    if (Storage.isLocal(storage)) {
      // Hadoop's local file system looks first and creates after, so two callers can both win.
      storage.createDirectory(claim.getParent());
      return new File(claim.toUri().getPath()).createNewFile();
    }
    if (Storage.isObjectStore(storage.getScheme())) {
      return createClaimByBids(storage, claim);
    }
    try {
      return storage.createNewFile(claim);
    } catch (IOException failure) {
      if (storage.exists(claim)) {
        return false;
      }
      throw failure;
    }
  }

  /**
   * An object store lets two callers create one file, but lists every file that is there. So each
   * caller leaves a bid and then looks: it wins alone, and yields to a claim or an earlier name.
   */
  private static boolean createClaimByBids(HoodieStorage storage, StoragePath claim)
      throws IOException {
    StoragePath bid = new StoragePath(claim.getParent(), BID + UUID.randomUUID());
    storage.create(bid, true).close();
    try {
      while (true) {
        List<String> others =
            Storage.list(storage, claim.getParent()).stream()
                .filter(file -> isFresh(file) || !file.getPath().getName().startsWith(BID))
                .map(file -> file.getPath().getName())
                .filter(name -> !name.equals(bid.getName()))
                .collect(Collectors.toList());
        if (others.isEmpty()) {
          storage.create(claim, true).close();
          return true;
        }
        if (others.stream()
            .anyMatch(name -> !name.startsWith(BID) || name.compareTo(bid.getName()) < 0)) {
          return false;
        }
        pause();
      }
    } finally {
      storage.deleteFile(bid);
    }
  }

  private static boolean isClaimed(HoodieStorage storage, StoragePath folder) throws IOException {
    StoragePath claim = claimFile(folder);
    return Storage.list(storage, claim.getParent()).stream()
        .filter(ClaimedFolder::isFresh)
        .map(file -> file.getPath().getName())
        .anyMatch(name -> name.equals(claim.getName()) || name.startsWith(BID));
  }

  private static boolean isFresh(StoragePathInfo file) {
    return System.currentTimeMillis() - file.getModificationTime() < 2 * BEAT_MILLIS;
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while another statement created the table");
    }
  }

  public void keep() {
    kept = true;
    try {
      claim.close();
    } catch (IOException | HoodieException e) {
      LOG.warn("Could not remove the claim on {}; it expires by itself", folder, e);
    }
  }

  @Override
  public void close() throws IOException {
    if (!kept) {
      claim.abandon();
      Interrupts.despite(this::clear);
    }
  }

  private void clear() throws IOException {
    // The claim goes last, or a waiting statement would take the remains for a table.
    for (StoragePath path = claimFile(folder);
        path.depth() > folder.depth();
        path = path.getParent()) {
      deleteSiblings(path);
    }
    storage.deleteDirectory(existed ? claimFile(folder).getParent().getParent() : folder);
  }

  private void deleteSiblings(StoragePath path) throws IOException {
    for (StoragePathInfo entry : Storage.list(storage, path.getParent())) {
      if (!entry.getPath().getName().equals(path.getName())) {
        storage.deleteDirectory(entry.getPath());
      }
    }
  }
}
