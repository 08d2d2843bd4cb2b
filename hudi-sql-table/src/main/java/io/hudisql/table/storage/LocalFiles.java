package io.hudisql.table.storage;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.Progressable;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/**
 * Hadoop's checksummed local file system, less the {@code chmod} and {@code ls} processes that it
 * starts for each file when its native library is missing. They cost more than a small commit does.
 */
public class LocalFiles extends LocalFileSystem {
  /** The streams beneath the checksummed one that this thread is creating. */
  private static final ThreadLocal<List<OutputStream>> CREATING = new ThreadLocal<>();

  /** Asking searches the whole class path. It is apart, since the file system needs no Hudi. */
  private static final class Visible {
    static final boolean TO_HUDI = hudiCanLoad(LocalFiles.class);
  }

  public LocalFiles() {
    this(new Raw());
  }

  protected LocalFiles(Raw raw) {
    super(raw);
  }

  /**
   * When the disk is full, Hadoop's stream fails to close the file or its checksums. Their space
   * then stays taken even after they are deleted.
   */
  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    List<OutputStream> beneath = new ArrayList<>();
    CREATING.set(beneath);
    try {
      return new FSDataOutputStream(
          super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress),
          null) {
        private boolean failed;

        /** Hudi closes some streams twice, and publishes the file if the second time goes well. */
        @Override
        public void close() throws IOException {
          if (failed) {
            throw new IOException("Could not write " + path);
          }
          failed = true;
          try {
            super.close();
            failed = false;
          } finally {
            beneath.forEach(IOUtils::closeStream);
          }
        }
      };
    } catch (IOException | RuntimeException | FSError failure) {
      beneath.forEach(IOUtils::closeStream);
      throw failure;
    } finally {
      CREATING.remove();
    }
  }

  /**
   * Makes {@code conf} use this class, unless the user has chosen another or Hudi cannot load it.
   */
  public static void useIn(Configuration conf) {
    if (conf.get("fs.file.impl") == null && File.separatorChar == '/' && Visible.TO_HUDI) {
      conf.set("fs.file.impl", LocalFiles.class.getName());
      conf.setBoolean("fs.file.impl.disable.cache", true);
    }
  }

  /** False where Hudi's jar is among Spark's own, and ours came by {@code --jars}. */
  public static boolean hudiCanLoad(Class<?> ours) {
    String file = ours.getName().replace('.', '/') + ".class";
    return HoodieTableMetaClient.class.getClassLoader().getResource(file) != null;
  }

  /** The file system beneath the checksums. */
  protected static class Raw extends RawLocalFileSystem {
    public Raw() {}

    @Override
    public FSDataOutputStream create(
        Path path,
        FsPermission permission,
        boolean overwrite,
        int bufferSize,
        short replication,
        long blockSize,
        Progressable progress)
        throws IOException {
      FSDataOutputStream out =
          super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
      List<OutputStream> beneath = CREATING.get();
      if (beneath != null) {
        beneath.add(out);
      }
      return out;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      File file = pathToFile(path);
      if (!file.exists()) {
        throw new FileNotFoundException("File " + path + " does not exist");
      }
      try {
        PosixFileAttributes attributes =
            Files.readAttributes(file.toPath(), PosixFileAttributes.class);
        FsPermission permission =
            FsPermission.valueOf("-" + PosixFilePermissions.toString(attributes.permissions()));
        return new FileStatus(
            attributes.size(),
            attributes.isDirectory(),
            1,
            getDefaultBlockSize(path),
            attributes.lastModifiedTime().toMillis(),
            attributes.lastAccessTime().toMillis(),
            permission,
            null,
            null,
            new Path(null, null, file.getPath()).makeQualified(getUri(), getWorkingDirectory()));
      } catch (NoSuchFileException gone) {
        throw new FileNotFoundException("File " + path + " does not exist");
      }
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      if (permission.getStickyBit()) {
        super.setPermission(path, permission);
      } else {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
      }
    }
  }
}
