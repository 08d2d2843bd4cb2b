package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/**
 * Tells whether a table's rows name their operation, as those of Flink's changelog mode do. Hudi
 * records this nowhere: its readers look at the newest file, and without the column there they take
 * the deletes in all other logs for rows.
 */
public final class Changelogs {
  /** The extra-metadata key by which a commit of ours says that its files have the column. */
  public static final String NOTE = "hudi-sql.changelog";

  private static final Cache<String, Optional<Boolean>> BY_COMMIT =
      Caffeine.newBuilder().maximumSize(1000).build();

  private Changelogs() {}

  static boolean isOne(HoodieTableMetaClient table) {
    Iterator<HoodieInstant> newestFirst =
        Commits.completed(table).getReverseOrderedInstants().iterator();
    while (newestFirst.hasNext()) {
      HoodieInstant instant = newestFirst.next();
      HoodieCommitMetadata commit = Commits.head(table, instant);
      if (commit.getMetadata(CommitContents.OPERATION) != null) {
        return commit.getMetadata(NOTE) != null;
      }
      Optional<Boolean> answer =
          Objects.requireNonNull(
              BY_COMMIT.get(
                  table.getBasePath() + "@" + instant.requestedTime(),
                  unused -> askFiles(table, Commits.read(table, instant))));
      if (answer.isPresent()) {
        return answer.get();
      }
    }
    return false;
  }

  /** Nothing if the commit wrote no rows, or its files are gone. */
  private static Optional<Boolean> askFiles(
      HoodieTableMetaClient table, HoodieCommitMetadata commit) {
    HoodieStorage storage = table.getStorage();
    try {
      for (HoodieWriteStat stat : commit.getWriteStats()) {
        if (stat.getPath() == null || stat.getNumWrites() == 0) {
          continue;
        }
        StoragePath path = new StoragePath(table.getBasePath(), stat.getPath());
        if (storage.exists(path)) {
          return Optional.of(hasColumn(storage, path));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Optional.empty();
  }

  private static boolean hasColumn(HoodieStorage storage, StoragePath path) throws IOException {
    if (FSUtils.isLogFile(path)) {
      HoodieSchema schema = TableSchemaResolver.readSchemaFromLogFile(storage, path);
      return schema != null && schema.getField(HoodieRecord.OPERATION_METADATA_FIELD).isPresent();
    }
    if (!path.getName().endsWith(".parquet")) {
      return false;
    }
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(Storage.hadoopPath(path), Storage.conf(storage)))) {
      return reader
          .getFileMetaData()
          .getSchema()
          .containsField(HoodieRecord.OPERATION_METADATA_FIELD);
    }
  }
}
