package io.hudisql.core.keys;

import io.hudisql.core.table.Settings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableProperties;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.index.bucket.BucketIdentifier;

/** The bucket index: each bucket of a partition is one file group. */
public final class Buckets implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int count;
  private final String hashFields;

  private Buckets(int count, String hashFields) {
    this.count = count;
    this.hashFields = hashFields;
  }

  public static Optional<Buckets> of(
      HoodieTableMetaClient unusedTable, TableDefinition definition) {
    Settings settings = definition.settings();
    List<String> fields =
        settings
            .text(Settings.BUCKET_FIELDS)
            .map(TableProperties::columnList)
            .orElse(definition.keyFields());
    return settings.bucketIndex()
        ? Optional.of(new Buckets(settings.buckets(), String.join(",", fields)))
        : Optional.empty();
  }

  /** Whether a file group's id starts with a bucket's number. */
  public static boolean isBucketId(String fileId) {
    return fileId.matches("0000\\d{4}-.*");
  }

  public int count(String unusedPartition) {
    return count;
  }

  public int bucketOf(String partition, String recordKey) {
    return BucketIdentifier.getBucketId(recordKey, hashFields, count(partition));
  }
}
