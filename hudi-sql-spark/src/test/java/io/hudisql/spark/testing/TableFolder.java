package io.hudisql.spark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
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
    try (Stream<Path> files = Files.walk(location)) {
      return files
          .filter(file -> file.toString().endsWith(".parquet"))
          .filter(file -> !file.startsWith(location.resolve(".hoodie")))
          .sorted()
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
