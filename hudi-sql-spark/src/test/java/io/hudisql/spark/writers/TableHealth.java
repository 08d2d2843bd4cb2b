package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.metadata.FileSystemBackedTableMetadata;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Judges a table by Hudi's own classes. */
final class TableHealth {
  private static final Configuration HADOOP = new Configuration();

  private TableHealth() {}

  static HoodieTableMetaClient open(Object location) {
    return HoodieTableMetaClient.builder()
        .setConf(new HadoopStorageConfiguration(HADOOP))
        .setBasePath(location.toString())
        .build();
  }

  static List<HoodieInstant> pending(Object location) {
    return open(location).getActiveTimeline().filterInflightsAndRequested().getInstants();
  }

  /** Spares a test the two minutes after which a silent writer is taken for dead. */
  static void ageHeartbeats(Path location) {
    File[] heartbeats = location.resolve(".hoodie/.heartbeat").toFile().listFiles();
    for (File heartbeat : Objects.requireNonNullElse(heartbeats, new File[0])) {
      assertThat(heartbeat.setLastModified(0)).isTrue();
    }
  }

  /** Nothing is pending, and the metadata table lists exactly the files that the folders hold. */
  static void assertSound(Object location) {
    assertThat(pending(location)).as("pending instants").isEmpty();
    HoodieTableMetaClient table = open(location);
    assertThat(pending(location + "/.hoodie/metadata"))
        .as("pending in the metadata table")
        .noneMatch(instant -> instant.getAction().equals("deltacommit"));
    HoodieEngineContext context = new HoodieLocalEngineContext(table.getStorageConf());
    HoodieMetadataConfig config = HoodieMetadataConfig.newBuilder().enable(true).build();
    String path = location.toString();
    assertThat(
            files(table, new HoodieBackedTableMetadata(context, table.getStorage(), config, path)))
        .as("the files in the metadata table")
        .containsExactlyInAnyOrderElementsOf(
            files(
                table,
                new FileSystemBackedTableMetadata(
                    context, table.getTableConfig(), table.getStorage(), path)));
  }

  private static List<String> files(HoodieTableMetaClient table, HoodieTableMetadata source) {
    try (source) {
      List<String> files = new ArrayList<>();
      for (String partition : source.getAllPartitionPaths()) {
        source
            .getAllFilesInPartition(FSUtils.constructAbsolutePath(table.getBasePath(), partition))
            .forEach(
                file ->
                    files.add(partition + "/" + file.getPath().getName() + " " + file.getLength()));
      }
      return files;
    } catch (Exception failure) {
      throw new AssertionError("Hudi could not list " + table.getBasePath(), failure);
    }
  }
}
