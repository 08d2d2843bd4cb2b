package io.hudisql.spark.ingest;

import java.io.Serializable;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A file of a source, as it was when it was listed. */
public final class InputFile implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String path;
  private final String name;
  private final long length;
  private final long modified;

  public InputFile(FileStatus status) {
    path = status.getPath().toString();
    name = withoutPassword(path);
    length = status.getLen();
    modified = status.getModificationTime();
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
