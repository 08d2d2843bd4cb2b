package io.hudisql.core.storage;

import io.hudisql.table.library.Libraries;
import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.hudi.index.bucket.partition.NumBucketsFunction;

/** Hudi 1.x, on Hadoop 3. */
public final class Hudi1Libraries implements Libraries {
  @Override
  public FileSystem fileSystem(HoodieTableMetaClient table) {
    return Storage.fileSystem(table);
  }

  @Override
  public String timeOf(HoodieInstant instant) {
    return instant.requestedTime();
  }

  @Override
  public BucketCounts bucketCounts(HoodieTableMetaClient table, int unlessRescaled) {
    return new Counts(NumBucketsFunction.fromMetaClient(table, unlessRescaled));
  }

  @Override
  public int bucketOf(String recordKey, List<String> hashFields, int buckets) {
    return BucketIdentifier.getBucketId(recordKey, hashFields, buckets);
  }

  @Override
  public void readLogBlocksWith(Configuration conf) {
    InlineFiles.useIn(conf);
  }

  @Override
  public Path metaPath(HoodieTableMetaClient table) {
    return Storage.hadoopPath(table.getMetaPath());
  }

  @Override
  public void updateProperties(HoodieTableMetaClient table, Properties changed) {
    HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), changed);
  }

  @Override
  public FSDataOutputStream beginUpload(FileSystem files, Path path) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = files.createFile(path);
    builder.opt("fs.s3a.create.performance", true);
    return builder.overwrite(true).recursive().build();
  }

  @Override
  public boolean canAbort(FileSystem files, Path path) throws IOException {
    return files.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM);
  }

  @Override
  public void abort(FSDataOutputStream upload) {
    upload.abort();
  }

  @Override
  public Swap readySwap(FileSystem files, Path path, byte[] content, Path drafts, long turn)
      throws IOException {
    return HadoopFiles.isObjectStore(files)
        ? UploadSwap.ready(files, path, content)
        : new RenameSwap(files, path, content, drafts, turn);
  }

  @Override
  public Optional<String> tag(FileStatus file) {
    return file instanceof EtagSource
        ? Optional.ofNullable(((EtagSource) file).getEtag())
        : Optional.empty();
  }

  /** No lambda: a serialized one names the class that it calls, which the jar renames. */
  private static final class Counts implements BucketCounts {
    private static final long serialVersionUID = 1L;

    private final NumBucketsFunction counts;

    Counts(NumBucketsFunction counts) {
      this.counts = counts;
    }

    @Override
    public int of(String partition) {
      return counts.getNumBuckets(partition);
    }
  }
}
