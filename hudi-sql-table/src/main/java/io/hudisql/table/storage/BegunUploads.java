package io.hudisql.table.storage;

import io.hudisql.table.library.Libraries;
import io.hudisql.table.storage.Requests.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Uploads that are begun before their content is due. S3A spends a request on beginning each, which
 * can so overlap with the steps before it.
 */
public final class BegunUploads {
  private static final int MOST = 16;

  private final Map<Path, Reply<FSDataOutputStream>> begun = new ConcurrentHashMap<>();
  private final Map<Path, Reply<Boolean>> sent = new ConcurrentHashMap<>();

  /** Does nothing where a file that is begun would show. */
  public void begin(FileSystem files, Path path) throws IOException {
    if (begun.size() < MOST
        && !begun.containsKey(path)
        && !sent.containsKey(path)
        && HadoopFiles.canBeginUnseen(files, path)) {
      begun.put(path, Requests.send(() -> SmallUploads.begin(files, path)));
    }
  }

  /** Starts a whole upload. Does nothing where a request takes no time worth saving. */
  public void send(FileSystem files, Path path, byte[] content) throws IOException {
    if (HadoopFiles.isObjectStore(files) && !sent.containsKey(path)) {
      sent.put(
          path,
          Requests.send(
              () -> {
                HadoopFiles.put(files, path, content);
                return true;
              }));
    }
  }

  /** As {@link HadoopFiles#put}, whether it was begun or not. */
  public void put(FileSystem files, Path path, byte[] content) throws IOException {
    Reply<FSDataOutputStream> upload = begun.remove(path);
    Reply<Boolean> whole = sent.remove(path);
    if (whole != null) {
      whole.get();
    } else if (upload == null) {
      HadoopFiles.put(files, path, content);
    } else {
      HadoopFiles.upload(upload.get(), content);
    }
    if (SmallObjects.isCompletedInstant(path) && HadoopFiles.isObjectStore(files)) {
      SmallObjects.keep(path, 0, content);
    }
  }

  /** Gives up those whose content never came. */
  public void abortAll() {
    for (Reply<FSDataOutputStream> upload : begun.values()) {
      try {
        Interrupts.despite(() -> Libraries.IN_USE.abort(upload.get()));
      } catch (IOException | RuntimeException neverBegun) {
        // Then there is nothing to give up.
      }
    }
    begun.clear();
    sent.values().forEach(Reply::cancel);
    sent.clear();
  }
}
