package io.hudisql.core.fetch;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;

/** Opens an object whose length is known, without asking the store for its status first. */
final class KnownLength {
  private static final String S3A = "org.apache.hadoop.fs.s3a.";

  private KnownLength() {}

  /** Each read then asks for its own bytes, rather than for the rest of the object. */
  static FSDataInputStream open(FileSystem files, Path path, long length) throws IOException {
    FutureDataInputStreamBuilder builder =
        files
            .openFile(path)
            .opt("fs.option.openfile.length", Long.toString(length))
            .opt("fs.option.openfile.read.policy", "random")
            .opt("fs.s3a.experimental.input.fadvise", "random");
    s3aStatus(files, path, length).ifPresent(builder::withFileStatus);
    return FutureIO.awaitFuture(builder.build());
  }

  /**
   * Before Hadoop 3.3.5, S3A heeds neither the option nor a status of another class than its own.
   */
  private static Optional<FileStatus> s3aStatus(FileSystem files, Path path, long length) {
    for (Class<?> type = files.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(S3A + "S3AFileSystem")) {
        try {
          return Optional.of(
              Class.forName(S3A + "S3AFileStatus", true, type.getClassLoader())
                  .asSubclass(FileStatus.class)
                  .getConstructor(
                      long.class,
                      long.class,
                      Path.class,
                      long.class,
                      String.class,
                      String.class,
                      String.class)
                  .newInstance(length, 0L, files.makeQualified(path), 0L, null, null, null));
        } catch (ReflectiveOperationException anotherRelease) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }
}
