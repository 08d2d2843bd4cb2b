package io.hudisql.core.storage;

import io.hudisql.table.storage.Fence;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.SmallObjects;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.text.ParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.fs.ConsistencyGuard;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.io.SeekableDataInputStream;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathFilter;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.apache.hudi.storage.inline.InLineFSUtils;

/**
 * The storage for Hudi's own code. While this process holds a table, changes pass its {@link
 * Fence}.
 *
 * <p>Hudi writes each timeline file under a temporary name, but renames it even when the writing
 * has failed, and ignores a rename that does nothing. A truncated plan then stops every later
 * writer.
 */
public class WholeFileStorage extends HoodieHadoopStorage {
  private static final Pattern TEMPORARY =
      Pattern.compile(".+\\.\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private static final Pattern PENDING = Pattern.compile("\\d+\\..*(inflight|requested)");
  private static final Pattern COMMIT_WITHOUT_END = Pattern.compile("(\\d{17})\\.[a-z]*commit");
  private static final int LARGEST_BUFFER = 256 << 10;

  /** Hudi calls this by reflection. */
  public WholeFileStorage(StoragePath path, StorageConfiguration<?> conf) {
    super(path, conf);
  }

  WholeFileStorage(
      StoragePath path,
      StorageConfiguration<?> conf,
      boolean retries,
      long longestPauseMillis,
      int attempts,
      long firstPauseMillis,
      String retriedExceptions,
      ConsistencyGuard guard) {
    super(
        path,
        conf,
        retries,
        longestPauseMillis,
        attempts,
        firstPauseMillis,
        retriedExceptions,
        guard);
  }

  /** Hudi comes here to open a block of a log, with a configuration made for that. */
  @Override
  public HoodieStorage newInstance(StoragePath path, StorageConfiguration<?> conf) {
    if (InlineFiles.SCHEME.equals(path.toUri().getScheme())) {
      InlineFiles.useIn(conf.unwrapAs(Configuration.class));
    }
    return new WholeFileStorage(path, conf);
  }

  @Override
  public OutputStream create(StoragePath path) throws IOException {
    return create(path, true);
  }

  @Override
  public OutputStream create(StoragePath path, boolean overwrite) throws IOException {
    Path file = Storage.hadoopPath(path);
    if (isTemporary(path)) {
      return new WrittenOnClose(content -> writeTemporary(path, content));
    }
    Optional<Fence> fence = Fence.around(file).filter(held -> held.decides(file));
    if (fence.isPresent()) {
      return new WrittenOnClose(content -> fence.get().put(file, content));
    }
    beforeChange(path);
    return super.create(path, overwrite);
  }

  /** Hudi writes logs so. One that is cut short in the metadata table would stop every reader. */
  @Override
  public OutputStream create(
      StoragePath path, boolean overwrite, Integer bufferSize, Short replication, Long blockSize)
      throws IOException {
    beforeChange(path);
    FileSystem files = Storage.fileSystem(this);
    return HadoopFiles.hidesParts(files) || !path.toString().contains("/.hoodie/metadata/")
        ? super.create(path, overwrite, bufferSize, replication, blockSize)
        : new FSDataOutputStream(new DraftFile(files, Storage.hadoopPath(path)), null);
  }

  @Override
  public boolean createNewFile(StoragePath path) throws IOException {
    if (exists(path)) {
      return false;
    }
    create(path, false).close();
    return true;
  }

  private void writeTemporary(StoragePath path, byte[] content) throws IOException {
    try (OutputStream out = super.create(path, true)) {
      out.write(content);
    } catch (IOException | FSError failure) {
      super.deleteFile(path);
      throw failure;
    }
  }

  @Override
  public boolean deleteFile(StoragePath path) throws IOException {
    // Hudi deletes this one only to write it again, and a delete that came late would be the end.
    if (path.getName().equals(HoodieTableConfig.HOODIE_PROPERTIES_FILE)
        && Fence.around(Storage.hadoopPath(path)).isPresent()) {
      return true;
    }
    beforeChange(path);
    return super.deleteFile(path);
  }

  @Override
  public boolean deleteDirectory(StoragePath path) throws IOException {
    Path folder = Storage.hadoopPath(path);
    Optional<Fence> fence = Fence.around(folder).filter(held -> !held.isScratch(folder));
    return fence.isPresent()
        ? fence.get().deleteFolder(Storage.fileSystem(this), folder)
        : super.deleteDirectory(path);
  }

  private static void beforeChange(StoragePath path) throws IOException {
    MetadataObjects.forgetListing(path);
    Path file = Storage.hadoopPath(path);
    Optional<Fence> fence = Fence.around(file).filter(held -> held.guards(file));
    if (fence.isPresent() && !isTemporary(path)) {
      fence.get().confirm();
    }
  }

  /**
   * For each log of the metadata table Hudi asks for 16 MiB, whose clearing outlasts the reading.
   */
  @Override
  public SeekableDataInputStream openSeekable(StoragePath path, int bufferSize, boolean wrapStream)
      throws IOException {
    Optional<BytesInMemory> content = inMemory(path);
    return content.isPresent()
        ? content.get()
        : super.openSeekable(path, Math.min(bufferSize, LARGEST_BUFFER), wrapStream);
  }

  /** A small file of a metadata table on an object store, or a block of one. */
  private Optional<BytesInMemory> inMemory(StoragePath path) throws IOException {
    if (!InlineFiles.SCHEME.equals(path.toUri().getScheme())) {
      return MetadataObjects.read(Storage.fileSystem(this), path)
          .map(whole -> new BytesInMemory(whole, 0, whole.length));
    }
    StoragePath log = InLineFSUtils.getOuterFilePathFromInlinePath(path);
    FileSystem files = Storage.hadoopPath(log).getFileSystem(Storage.conf(this));
    int start = (int) InLineFSUtils.startOffset(path);
    return MetadataObjects.read(files, log)
        .map(whole -> new BytesInMemory(whole, start, (int) InLineFSUtils.length(path)));
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder) throws IOException {
    List<StoragePathInfo> entries = super.listDirectEntries(folder);
    if (HadoopFiles.isObjectStore(Storage.fileSystem(this))) {
      MetadataObjects.noteListing(folder, entries);
    }
    return entries;
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder, StoragePathFilter filter)
      throws IOException {
    return listDirectEntries(folder).stream()
        .filter(entry -> filter.accept(entry.getPath()))
        .map(WholeFileStorage::endingAfterItsStart)
        .collect(Collectors.toList());
  }

  /**
   * Before table version 8, Hudi takes the time of a commit's file for its end, and S3 gives whole
   * seconds. If a commit seemed to end before it began, its base files would lose their logs.
   */
  private static StoragePathInfo endingAfterItsStart(StoragePathInfo file) {
    Matcher commit = COMMIT_WITHOUT_END.matcher(file.getPath().getName());
    if (!commit.matches()) {
      return file;
    }
    long start;
    try {
      start =
          HoodieInstantTimeGenerator.parseDateFromInstantTime(commit.group(1))
              .toInstant()
              .toEpochMilli();
    } catch (ParseException noTime) {
      return file;
    }
    return new StoragePathInfo(
        file.getPath(),
        file.getLength(),
        false,
        file.getBlockReplication(),
        file.getBlockSize(),
        Math.max(start, file.getModificationTime()));
  }

  /**
   * Hudi never closes an instant's file that turns out to be empty, so it gets each from memory.
   */
  @Override
  public InputStream open(StoragePath path) throws IOException {
    Path file = Storage.hadoopPath(path);
    FileSystem files = Storage.fileSystem(this);
    if (SmallObjects.isCompletedInstant(file) && HadoopFiles.isObjectStore(files)) {
      Optional<byte[]> known = SmallObjects.find(file, 0);
      byte[] content = known.isPresent() ? known.get() : HadoopFiles.require(files, file);
      SmallObjects.keep(file, 0, content);
      return new ByteArrayInputStream(content);
    }
    Optional<Fence> fence = Fence.around(file);
    Optional<byte[]> properties =
        fence.isPresent() ? fence.get().readProperties(files, file) : Optional.empty();
    if (properties.isPresent()) {
      return new ByteArrayInputStream(properties.get());
    }
    return PENDING.matcher(path.getName()).matches()
        ? new ByteArrayInputStream(HadoopFiles.require(files, file))
        : super.open(path);
  }

  @Override
  public boolean rename(StoragePath from, StoragePath to) throws IOException {
    Path target = Storage.hadoopPath(to);
    Optional<Fence> fence = Fence.around(target).filter(held -> held.decides(target));
    if (fence.isPresent()) {
      fence
          .get()
          .put(target, HadoopFiles.require(Storage.fileSystem(this), Storage.hadoopPath(from)));
      return deleteFile(from);
    }
    beforeChange(to);
    boolean renamed = super.rename(from, to);
    if (!renamed && isTemporary(from) && !exists(to)) {
      throw new IOException("Could not rename " + from + " to " + to);
    }
    return renamed;
  }

  private static boolean isTemporary(StoragePath path) {
    return TEMPORARY.matcher(path.getName()).matches();
  }
}
