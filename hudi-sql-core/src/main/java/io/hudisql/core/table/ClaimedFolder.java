package io.hudisql.core.table;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** An empty folder taken for a new table. Unless it is kept, closing leaves it as it was found. */
public final class ClaimedFolder implements Closeable {
  private final HoodieStorage storage;
  private final StoragePath folder;
  private final boolean existed;
  private boolean kept;

  public ClaimedFolder(String table, String location, Configuration conf) throws IOException {
    storage = Storage.open(location, conf);
    folder = new StoragePath(location);
    existed = storage.exists(folder);
    // The claim keeps a second statement that creates this table from clearing the first one's
    // files.
    if (!Storage.list(storage, folder).isEmpty()
        || !storage.createNewFile(
            new StoragePath(folder, HoodieTableMetaClient.METAFOLDER_NAME + "/hudi-sql/claimed"))) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(table, location, "the folder is not empty");
    }
  }

  public void keep() {
    kept = true;
  }

  @Override
  public void close() throws IOException {
    if (!kept) {
      storage.deleteDirectory(folder);
      if (existed) {
        storage.createDirectory(folder);
      }
    }
  }
}
