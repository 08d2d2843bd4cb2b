package io.hudisql.core.storage;

import io.hudisql.table.storage.HadoopFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.Map;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.VersionInfo;

/**
 * Uploads through the inner calls of the S3A that goes with Spark 3.5. Its streams list before each
 * upload, and take no condition. Later releases have public options for both.
 */
public final class DirectUploads {
  private DirectUploads() {}

  static boolean suit(FileSystem files) {
    return files.getClass().getName().equals("org.apache.hadoop.fs.s3a.S3AFileSystem")
        && VersionInfo.getVersion().equals("3.3.4");
  }

  /** As {@link HadoopFiles#put}, in one request where that takes two. */
  public static void put(FileSystem files, Path path, byte[] content) throws IOException {
    if (suit(files)) {
      put(files, path, content, Collections.emptyMap());
    } else {
      HadoopFiles.put(files, path, content);
    }
  }

  /** S3A makes the request, so it has the bucket's encryption and access settings. */
  static void put(FileSystem files, Path path, byte[] content, Map<String, String> headers)
      throws IOException {
    try {
      Object request =
          MethodUtils.invokeMethod(
              MethodUtils.invokeMethod(files, "getWriteOperationHelper"),
              "createPutObjectRequest",
              MethodUtils.invokeMethod(files, "pathToKey", path),
              new ByteArrayInputStream(content),
              (long) content.length,
              Collections.emptyMap());
      for (Map.Entry<String, String> header : headers.entrySet()) {
        MethodUtils.invokeMethod(
            request, "putCustomRequestHeader", header.getKey(), header.getValue());
      }
      // The public calls would repeat a request whose condition has failed.
      MethodUtils.invokeMethod(files, true, "putObjectDirect", request);
    } catch (InvocationTargetException failure) {
      throw new IOException(
          "Could not upload " + path + ": " + failure.getCause(), failure.getCause());
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("S3A is not that of Hadoop " + VersionInfo.getVersion(), failure);
    }
  }
}
