package io.hudisql.table.library;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** The calls that differ between the releases of Hudi and Hadoop that our jars are used with. */
public interface Libraries {
  Libraries IN_USE = Implementations.of(Libraries.class);

  FileSystem fileSystem(HoodieTableMetaClient table);

  Path metaPath(HoodieTableMetaClient table);

  void updateProperties(HoodieTableMetaClient table, Properties changed);

  /** The time at which the instant began, which is its name. */
  String timeOf(HoodieInstant instant);

  BucketCounts bucketCounts(HoodieTableMetaClient table, int unlessRescaled);

  int bucketOf(String recordKey, List<String> hashFields, int buckets);

  /** Sets the file system through which Hudi reads a Parquet block inside a log file. */
  void readLogBlocksWith(Configuration conf);

  /** Begins an upload without a look at what is there, where the store's client allows that. */
  FSDataOutputStream beginUpload(FileSystem files, Path path) throws IOException;

  /** Whether an upload can be begun and then given up, leaving nothing. */
  boolean canAbort(FileSystem files, Path path) throws IOException;

  void abort(FSDataOutputStream upload);

  /**
   * Readies a change of a file.
   *
   * @param drafts a folder with few files, the same for each swap of this one
   */
  Swap readySwap(FileSystem files, Path path, byte[] content, Path drafts, long turn)
      throws IOException;

  /** Something that changes whenever the file's content does, on the stores that tell. */
  Optional<String> tag(FileStatus file);

  /** How many buckets each partition has. */
  interface BucketCounts extends Serializable {
    int of(String partition);
  }
}
