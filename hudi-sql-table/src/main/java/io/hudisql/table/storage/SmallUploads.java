package io.hudisql.table.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.library.Libraries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins the upload of an object that is expected to be small. Where S3A is set to buffer uploads
 * in memory, it takes a whole part for each, 64 MB by default: a few dozen at once would fill the
 * heap. So small ones go through a second client, whose parts are as small as S3 allows.
 */
public final class SmallUploads {
  public static final int LARGEST_BYTES = 5 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(SmallUploads.class);
  private static final Cache<FileSystem, FileSystem> SECOND_CLIENTS =
      Caffeine.newBuilder()
          .weakKeys()
          .<FileSystem, FileSystem>removalListener((first, second, why) -> close(second))
          .build();

  private SmallUploads() {}

  public static FSDataOutputStream begin(FileSystem files, Path path) throws IOException {
    boolean inMemory =
        files.getClass().getSimpleName().equals("S3AFileSystem")
            && !files.getConf().getTrimmed("fs.s3a.fast.upload.buffer", "disk").equals("disk");
    try {
      return Libraries.IN_USE.beginUpload(
          inMemory ? Objects.requireNonNull(SECOND_CLIENTS.get(files, SmallUploads::open)) : files,
          path);
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    }
  }

  private static FileSystem open(FileSystem first) {
    Configuration conf = new Configuration(first.getConf());
    conf.setInt("fs.s3a.multipart.size", LARGEST_BYTES);
    conf.setInt("fs.s3a.bucket." + first.getUri().getHost() + ".multipart.size", LARGEST_BYTES);
    FileSystem second = ReflectionUtils.newInstance(first.getClass(), conf);
    try {
      second.initialize(first.getUri(), conf);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return second;
  }

  private static void close(@Nullable FileSystem second) {
    try {
      if (second != null) {
        second.close();
      }
    } catch (IOException e) {
      LOG.warn("Could not close a client of {}", second, e);
    }
  }
}
