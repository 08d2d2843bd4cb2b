package io.hudisql.table.keys;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.library.Libraries;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** The simple bucket index: each bucket of a partition is one file group. */
public final class Buckets implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern BUCKET_ID = Pattern.compile("0000\\d{4}-");

  private final Libraries.BucketCounts counts;
  private final List<String> hashFields;

  private Buckets(Libraries.BucketCounts counts, List<String> hashFields) {
    this.counts = counts;
    this.hashFields = hashFields;
  }

  public static Optional<Buckets> of(HoodieTableMetaClient table, Definition definition) {
    Settings settings = definition.settings();
    if (!settings.bucketIndex()) {
      return Optional.empty();
    }
    List<String> fields =
        settings
            .text(Settings.BUCKET_FIELDS)
            .map(TableProperties::columnList)
            .orElse(definition.keyFields());
    return Optional.of(
        new Buckets(Libraries.IN_USE.bucketCounts(table, settings.buckets()), fields));
  }

  /**
   * Whether a file group's id starts with a bucket's number. One random id in four million does
   * too.
   */
  public static boolean isBucketId(String fileId) {
    return BUCKET_ID.matcher(fileId).lookingAt();
  }

  public List<String> hashFields() {
    return hashFields;
  }

  public int count(String partition) {
    return counts.of(partition);
  }

  public int bucketOf(String partition, String recordKey) {
    return Libraries.IN_USE.bucketOf(recordKey, hashFields, count(partition));
  }
}
