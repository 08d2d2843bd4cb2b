package io.hudisql.table.protocol;

import io.hudisql.table.library.Libraries;
import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.BegunUploads;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A table's folder, through Hadoop's file system. */
public final class TableStore implements Store {
  private final FileSystem files;
  private final Path table;
  private final BegunUploads uploads;

  public TableStore(FileSystem files, Path table, BegunUploads uploads) {
    this.uploads = uploads;
    this.files = files;
    this.table = table;
  }

  /** Entries come from storage, and must not lead out of the table. */
  private Path path(String relative) throws IOException {
    if (relative.startsWith("/") || Arrays.asList(relative.split("/", -1)).contains("..")) {
      throw new IOException("The commit log of " + table + " names a file elsewhere: " + relative);
    }
    return HadoopFiles.child(table, relative);
  }

  @Override
  public Map<String, Long> listLog() throws IOException {
    Map<String, Long> times = new HashMap<>();
    for (FileStatus file : HadoopFiles.list(files, path(LOG))) {
      times.put(file.getPath().getName(), file.getModificationTime());
    }
    return times;
  }

  @Override
  public Optional<byte[]> read(String path) throws IOException {
    try {
      return HadoopFiles.read(files, path(path));
    } catch (ChecksumException halfReplaced) {
      // On a disk, a file and its checksum are renamed one after the other.
      return Optional.of(new byte[0]);
    }
  }

  @Override
  public boolean exists(String path) throws IOException {
    return files.exists(path(path));
  }

  @Override
  public void expect(Collection<String> paths) throws IOException {
    for (String relative : paths) {
      uploads.begin(files, path(relative));
    }
  }

  /** Starts to put the files, so that {@link #put} need only wait for them. */
  public void sendAhead(Map<String, byte[]> contents) throws IOException {
    for (Map.Entry<String, byte[]> file : contents.entrySet()) {
      uploads.send(files, path(file.getKey()), file.getValue());
    }
  }

  @Override
  public void put(Map<String, byte[]> contents) throws IOException {
    Requests.forEach(
        contents.entrySet(), file -> uploads.put(files, path(file.getKey()), file.getValue()));
  }

  @Override
  public Requests.Request<Swap> readySwap(String path, byte[] content, long slot)
      throws IOException {
    Requests.Request<Swap> swap =
        () -> Libraries.IN_USE.readySwap(files, path(path), content, path(LOG), slot);
    return HadoopFiles.isObjectStore(files) ? Requests.send(swap)::get : swap;
  }

  @Override
  public void delete(Collection<String> paths) throws IOException {
    Requests.forEach(paths, path -> files.delete(path(path), false));
  }

  /**
   * Hudi's own writers roll back a commit that they find pending, and take any other step for one
   * that never happened once they have gone on without it.
   */
  @Override
  public boolean isOverruled(Entry entry, long writtenAt) throws IOException {
    List<FileStatus> timeline = new ArrayList<>(HadoopFiles.list(files, path(".hoodie")));
    timeline.addAll(HadoopFiles.list(files, path(".hoodie/timeline")));
    timeline.removeIf(file -> !Character.isDigit(file.getPath().getName().charAt(0)));
    if (entry.condition().isEmpty()) {
      Set<String> own =
          entry.files().keySet().stream().map(TableStore::name).collect(Collectors.toSet());
      return timeline.stream()
          .anyMatch(
              file ->
                  file.getModificationTime() > writtenAt
                      && !own.contains(file.getPath().getName()));
    }
    String instant = name(entry.condition()).split("\\.", -1)[0];
    for (FileStatus file : timeline) {
      if (file.getPath().getName().endsWith(".rollback.requested")
          && HadoopFiles.read(files, file.getPath())
              .filter(plan -> new String(plan, StandardCharsets.ISO_8859_1).contains(instant))
              .isPresent()) {
        return true;
      }
    }
    return false;
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  @Override
  public long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  @Override
  public void pause(long millis) throws IOException {
    Interrupts.pause(millis);
  }
}
