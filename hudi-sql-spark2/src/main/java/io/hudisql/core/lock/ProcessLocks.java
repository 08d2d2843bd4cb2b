package io.hudisql.core.lock;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.storage.MetaFolder;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.transaction.lock.LockManager;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;

/** Chooses the locks that keep other processes from writing a table. */
final class ProcessLocks {
  private ProcessLocks() {}

  /** The storage's own lock, then the user's provider. */
  static List<ProcessLock> of(
      HoodieTableMetaClient table, TableDefinition definition, Supplier<HoodieWriteConfig> config) {
    List<ProcessLock> locks = new ArrayList<>();
    FileSystem files = table.getRawFs();
    Path lockFile = new MetaFolder(table).path(StoredSettings.FOLDER + "/lock");
    String scheme = files.getUri().getScheme();
    if (scheme.equals("file")) {
      locks.add(new OperatingSystemLock(new File(lockFile.toUri().getPath())));
    } else if (scheme.equals("hdfs")) {
      locks.add(new HdfsLeaseLock(files, lockFile));
    }
    Optional<String> provider = definition.settings().text(Settings.LOCK_PROVIDER);
    boolean shared = provider.filter(name -> !name.endsWith(".InProcessLockProvider")).isPresent();
    boolean alone =
        definition
            .settings()
            .text("hoodie.write.concurrency.mode")
            .filter("SINGLE_WRITER"::equalsIgnoreCase)
            .isPresent();
    if (locks.isEmpty() && !shared && !alone) {
      throw ErrorClass.HUDI_NO_SAFE_LOCK.with(definition.name(), scheme);
    }
    if (provider.isPresent()) {
      locks.add(new ProviderLock(new LockManager(config.get(), files)));
    }
    return locks;
  }
}
