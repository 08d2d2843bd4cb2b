package io.hudisql.spark.ingest;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;

/** A file of a source, as it was when it was listed. */
public final class InputFile implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String path;
  private final String name;
  private final long length;
  private final long modified;
  private final boolean tagged;
  private final long stamp;

  public InputFile(FileStatus status) {
    path = status.getPath().toString();
    name = withoutPassword(path);
    length = status.getLen();
    modified = status.getModificationTime();
    String tag = status instanceof EtagSource ? ((EtagSource) status).getEtag() : null;
    tagged = tag != null && !tag.isEmpty();
    String sign = tag != null && tagged ? tag.replace("\"", "") : lastWrite(status);
    stamp =
        sign.isEmpty()
            ? FileLedger.UNKNOWN
            : XXH64.hashUTF8String(UTF8String.fromString(sign), 0) | 1;
  }

  /** A program can set a local file's modification time, but not that of its last change. */
  private static String lastWrite(FileStatus status) {
    URI uri = status.getPath().toUri();
    try {
      return "file".equals(uri.getScheme())
          ? status.getModificationTime()
              + " "
              + Files.getAttribute(Paths.get(uri.getPath()), "unix:ctime")
          : "";
    } catch (IOException | UnsupportedOperationException | IllegalArgumentException notKept) {
      return "";
    }
  }

  /** Whether its store gives each content of an object a tag of its own. */
  public boolean isTagged() {
    return tagged;
  }

  /** Differs after any write, even one that leaves the time as it was. It may be unknown. */
  long stamp() {
    return stamp;
  }

  public static String withoutPassword(String uri) {
    return uri.indexOf('@') < 0 ? uri : uri.replaceFirst("//[^/@:]*:[^/@]*@", "//");
  }

  public Path path() {
    return new Path(path);
  }

  /** The path as it is stored and shown. */
  public String name() {
    return name;
  }

  public long length() {
    return length;
  }

  public long modified() {
    return modified;
  }
}
