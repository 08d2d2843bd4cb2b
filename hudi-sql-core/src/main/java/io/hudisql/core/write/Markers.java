package io.hudisql.core.write;

import io.hudisql.core.storage.Storage;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Requests;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.common.util.MarkerUtils;
import org.apache.hudi.storage.HoodieStorage;

/**
 * Hudi's markers, in the lists that its timeline server would write: a task names files here before
 * it creates them, so that those of failed and repeated attempts can be found. Tasks may write only
 * while the gate file exists.
 */
public final class Markers {
  private static final String SUFFIX = HoodieTableMetaClient.MARKER_EXTN + ".";
  private static final String GATE = "hudi-sql.open";

  private final FileSystem files;
  private final Path folder;
  private boolean hasMarked;

  public Markers(HoodieStorage storage, String location, String instant) {
    this.files = Storage.fileSystem(storage);
    this.folder = new Path(location, folderOf(instant));
  }

  private static String folderOf(String instant) {
    return HoodieTableMetaClient.TEMPFOLDER_NAME + "/" + instant;
  }

  /** The files that admit an instant's tasks, by their paths in the table. */
  public static Map<String, byte[]> opening(String instant) {
    Map<String, byte[]> opening = new HashMap<>();
    opening.put(folderOf(instant) + "/" + GATE, HadoopFiles.blank());
    opening.put(
        folderOf(instant) + "/" + MarkerUtils.MARKER_TYPE_FILENAME,
        MarkerType.TIMELINE_SERVER_BASED.name().getBytes(StandardCharsets.UTF_8));
    return opening;
  }

  /** Turns away the tasks that Spark has given up on. */
  public void shut() throws IOException {
    files.delete(new Path(folder, GATE), false);
  }

  /** Shuts the gate, and returns the paths that were marked, in lists or by a file each. */
  public Set<String> seal() throws IOException {
    shut();
    Set<String> paths = new TreeSet<>();
    for (List<String> markers :
        Requests.map(HadoopFiles.walk(files, folder, new ArrayList<>()), this::markersIn)) {
      markers.stream()
          .filter(marker -> marker.contains(SUFFIX))
          .forEach(marker -> paths.add(marker.substring(0, marker.lastIndexOf(SUFFIX))));
    }
    return paths;
  }

  private List<String> markersIn(Path file) throws IOException {
    if (!file.getName().startsWith(MarkerUtils.MARKERS_FILENAME_PREFIX)) {
      return Collections.singletonList(
          file.toUri().getPath().substring(folder.toUri().getPath().length() + 1));
    }
    byte[] list = HadoopFiles.read(files, file).orElse(new byte[0]);
    return Arrays.asList(new String(list, StandardCharsets.UTF_8).split("\n", -1));
  }

  void mark(Map<String, IOType> paths) throws IOException {
    StringBuilder list = new StringBuilder();
    paths.forEach((path, type) -> list.append(path).append(SUFFIX).append(type).append('\n'));
    // Hudi's timeline server needs a number here.
    int number = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
    Path file = new Path(folder, MarkerUtils.MARKERS_FILENAME_PREFIX + number);
    Step put = () -> HadoopFiles.put(files, file, list.toString().getBytes(StandardCharsets.UTF_8));
    // Every task looks at the gate at its end, and deletes its files if it is shut. A long one
    // need not go on until then.
    Requests.forEach(
        hasMarked ? Arrays.asList(put, this::checkOpen) : Collections.singleton(put), Step::run);
    hasMarked = true;
  }

  boolean areRemote() {
    return HadoopFiles.isObjectStore(files);
  }

  void checkOpen() throws IOException {
    if (!files.exists(new Path(folder, GATE))) {
      throw new FileNotFoundException(
          "The commit that this task wrote for has ended: " + folder.getName());
    }
  }

  public void delete() throws IOException {
    files.delete(folder, true);
  }
}
