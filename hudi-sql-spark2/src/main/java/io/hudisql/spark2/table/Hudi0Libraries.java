package io.hudisql.spark2.table;

import io.hudisql.table.library.Libraries;
import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.fs.inline.InLineFileSystem;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.index.bucket.BucketIdentifier;

/** Hudi 0.11, on Hadoop 2. */
public final class Hudi0Libraries implements Libraries {

  @Override
  public FileSystem fileSystem(HoodieTableMetaClient table) {
    return table.getRawFs();
  }

  @Override
  public FSDataOutputStream beginUpload(FileSystem files, Path path) throws IOException {
    return files.create(path, true);
  }

  /** Hadoop 2 cannot give up an upload. */
  @Override
  public boolean canAbort(FileSystem files, Path path) {
    return false;
  }

  /** An upload that is never closed leaves nothing. */
  @Override
  public void abort(FSDataOutputStream upload) {}

  @Override
  public Swap readySwap(FileSystem files, Path path, byte[] content, Path drafts, long turn) {
    return HadoopFiles.unfencedSwap(files, path, content);
  }

  @Override
  public Optional<String> tag(FileStatus file) {
    return Optional.empty();
  }

  @Override
  public Path metaPath(HoodieTableMetaClient table) {
    return new Path(table.getMetaPath());
  }

  @Override
  public void updateProperties(HoodieTableMetaClient table, Properties changed) {
    HoodieTableConfig.update(table.getFs(), metaPath(table), changed);
  }

  @Override
  public String timeOf(HoodieInstant instant) {
    return instant.getTimestamp();
  }

  @Override
  public BucketCounts bucketCounts(HoodieTableMetaClient table, int unlessRescaled) {
    return partition -> unlessRescaled;
  }

  @Override
  public int bucketOf(String recordKey, List<String> hashFields, int buckets) {
    return BucketIdentifier.getBucketId(new HoodieKey(recordKey, ""), hashFields, buckets);
  }

  @Override
  public void readLogBlocksWith(Configuration conf) {
    conf.set("fs." + InLineFileSystem.SCHEME + ".impl", InLineFileSystem.class.getName());
  }
}
