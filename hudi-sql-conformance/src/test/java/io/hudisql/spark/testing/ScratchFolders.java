package io.hudisql.spark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** Folders under target/scratch, which stay for inspection until the next test run starts. */
public final class ScratchFolders {
  private static final Path ROOT = emptied(Path.of("target", "scratch").toAbsolutePath());

  private ScratchFolders() {}

  public static Path create(String prefix) {
    try {
      return Files.createTempDirectory(ROOT, prefix + "-");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Path emptied(Path folder) {
    try {
      FileUtils.deleteDirectory(folder.toFile());
      return Files.createDirectories(folder);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
