package io.hudisql.spark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Looks at a table's files and timeline without going through the product. */
public record TableFolder(Path location) {
  private static final Configuration HADOOP = new Configuration();

  /** The instants of the completed writes on the active timeline, oldest first. */
  public List<String> commits() {
    return HoodieTableMetaClient.builder()
        .setConf(new HadoopStorageConfiguration(HADOOP))
        .setBasePath(location.toString())
        .build()
        .getCommitsTimeline()
        .filterCompletedInstants()
        .getInstantsAsStream()
        .map(HoodieInstant::requestedTime)
        .toList();
  }

  /** Every version of every Parquet base file. */
  public List<Path> baseFiles() {
    List<Path> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          location,
          new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return folder.endsWith(".hoodie")
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (file.toString().endsWith(".parquet")) {
                found.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure)
                throws IOException {
              // A running statement may remove a file between the listing and the look at it.
              if (failure instanceof NoSuchFileException && !file.equals(location)) {
                return FileVisitResult.CONTINUE;
              }
              throw failure;
            }
          });
      return found.stream().sorted().toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
