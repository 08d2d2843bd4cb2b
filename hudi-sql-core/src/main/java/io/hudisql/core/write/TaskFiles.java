package io.hudisql.core.write;

import io.hudisql.core.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** The files of one task attempt. Closed before {@link #finish}, it deletes them. */
public final class TaskFiles implements Closeable {
  private final WriteContext context;
  private final HoodieStorage storage;
  private final Markers markers;
  private final Announcements announcements;
  private final String writeToken;
  private final List<NewFile> created = new ArrayList<>();
  private final Uploads uploads = new Uploads();
  private final List<WrittenFile> written = new ArrayList<>();

  /**
   * @param writeToken Hudi's {@code task-stage-attempt}, which no other attempt shares
   */
  public TaskFiles(WriteContext context, Configuration conf, String writeToken) {
    this.context = context;
    this.storage = Storage.open(context.table().location(), conf);
    this.markers = new Markers(storage, context.table().location(), context.instant());
    this.announcements = new Announcements(markers);
    this.writeToken = writeToken;
  }

  public WriteContext context() {
    return context;
  }

  public HoodieStorage storage() {
    return storage;
  }

  String writeToken() {
    return writeToken;
  }

  /**
   * Before version 8 a log's name lacks its commit, and two processes may number their tasks alike.
   * The commit's time of day then stands in for the stage, or one would delete the other's log.
   */
  String logToken() {
    String instant = context.instant();
    return context.table().version() >= 8
        ? writeToken
        : writeToken.replaceFirst(
            "-\\d+-", "-" + Integer.parseInt(instant.substring("yyyyMMdd".length())) + "-");
  }

  /** A file that gets its marker before it is created. */
  NewFile announce(String partition, String name, IOType type) throws IOException {
    String relativePath = relativePath(partition, name);
    announcements.add(relativePath, type);
    NewFile file =
        new NewFile(
            storage,
            new StoragePath(context.table().folder(partition), name),
            () -> announcements.ensureMarked(relativePath),
            uploads);
    created.add(file);
    return file;
  }

  /** A file that Hudi must not hear of. */
  NewFile unannounced(StoragePath path) {
    NewFile file = new NewFile(storage, path, () -> {}, uploads);
    created.add(file);
    return file;
  }

  /** Fills in what every write statistic says about its file. */
  void describe(HoodieWriteStat stat, String partition, String fileId, String name, long bytes) {
    stat.setPartitionPath(partition);
    stat.setFileId(fileId);
    stat.setPath(relativePath(partition, name));
    stat.setFileSizeInBytes(bytes);
    stat.setTotalWriteBytes(bytes);
  }

  /**
   * Hudi's readers look for the operation column in the newest file that counts an insert or an
   * update. If they had to look further back, they might find that file cleaned, and so no column.
   */
  void showOperations(HoodieWriteStat stat) {
    if (context.table().logsOperations() && stat.getNumInserts() + stat.getNumUpdateWrites() == 0) {
      stat.setNumUpdateWrites(Math.max(1, stat.getNumWrites()));
    }
  }

  void add(WrittenFile file) {
    written.add(file);
  }

  static String relativePath(String partition, String name) {
    return partition.isEmpty() ? name : partition + "/" + name;
  }

  public List<WrittenFile> finish() throws IOException {
    uploads.awaitAll();
    if (!created.isEmpty()) {
      markers.checkOpen();
    }
    created.clear();
    return written;
  }

  @Override
  public void close() throws IOException {
    try (Closer steps = new Closer()) {
      created.forEach(steps::add);
      // An upload that ended later would put its file back.
      steps.add(uploads::awaitAll);
      steps.add(announcements::end);
      created.forEach(file -> steps.add(() -> storage.deleteFile(file.path())));
    }
  }
}
