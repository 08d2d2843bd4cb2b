package io.hudisql.table.keys;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.TableSnapshot;
import io.hudisql.table.storage.MetaFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.index.bucket.BucketIdentifier;

/**
 * Hudi does not record a table's index type. This looks for signs of one that decides where rows
 * live, since a write that did not follow it would lead the table's other writers to duplicate
 * keys.
 */
public final class UndeclaredIndexes {
  private static final int FILES_SAMPLED = 20;

  private UndeclaredIndexes() {}

  public static void check(TableSnapshot snapshot) throws IOException {
    Definition table = snapshot.definition();
    if (table.createdHere() || !table.keyed()) {
      return;
    }
    HoodieTableMetaClient client = snapshot.metaClient();
    if (!new MetaFolder(client).list(".bucket_index/consistent_hashing_metadata").isEmpty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table.name(), "a consistent-hashing bucket index", "write");
    }
    List<HoodieWriteStat> files =
        snapshot.filesNewestFirst().limit(FILES_SAMPLED).collect(Collectors.toList());
    // One random id in four hundred thousand starts like a bucket's, so all of them must.
    if (!files.isEmpty() && files.stream().allMatch(file -> Buckets.isBucketId(file.getFileId()))) {
      checkBuckets(snapshot, files);
    } else if (!table.settings().text(Settings.INDEX_TYPE).isPresent()
        && isWrittenByFlink(client)) {
      throw ErrorClass.HUDI_UNDECLARED_INDEX.with(
          table.name(),
          "a Flink job, whose index lives in its state",
          Setting.INDEX_TYPE
              + "=GLOBAL_SIMPLE once that job is stopped, and restart it with index.bootstrap.enabled");
    }
  }

  private static void checkBuckets(TableSnapshot snapshot, List<HoodieWriteStat> files) {
    Definition table = snapshot.definition();
    Optional<Buckets> buckets = Buckets.of(snapshot.metaClient(), table);
    if (!buckets.isPresent()) {
      throw ErrorClass.HUDI_UNDECLARED_INDEX.with(
          table.name(),
          "a bucket index",
          "the table properties hoodie.index.type=BUCKET and " + Settings.BUCKETS);
    }
    // Rescaling replaces every file, so those of the newest commit follow the present count.
    HoodieWriteStat newest = files.get(0);
    int count = buckets.get().count(newest.getPartitionPath());
    if (BucketIdentifier.bucketIdFromFileId(newest.getFileId()) >= count) {
      throw ErrorClass.HUDI_UNDECLARED_INDEX.with(
          table.name(),
          "an index of more than " + count + " buckets",
          Settings.BUCKETS + " to the count that its other writers use");
    }
  }

  /** Flink's write coordinator keeps its checkpoint messages and view settings there. */
  private static boolean isWrittenByFlink(HoodieTableMetaClient client) throws IOException {
    return new MetaFolder(client)
        .list(".aux").stream()
            .anyMatch(name -> name.startsWith("ckp_meta") || name.startsWith("view_storage_conf"));
  }
}
