package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.FileLedger;
import io.hudisql.spark.ingest.InputFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/**
 * Tells a file that was only delivered again from one that has changed. Ledgers store these hashes,
 * so the sizes here are part of their format.
 */
final class ContentHashes {
  private static final int PART_BYTES = 32 << 20;
  private static final int BUFFER_BYTES = 1 << 20;
  private static final int END_BYTES = 64 << 10;

  private ContentHashes() {}

  /**
   * Of every byte. A large object is not downloaded a second time for this, since its store's tag
   * shows any change: its hash is {@link FileLedger#UNKNOWN}.
   */
  static Map<InputFile, Long> of(SparkSession session, List<InputFile> files) {
    Map<InputFile, Long> hashes = new HashMap<>();
    List<Part> parts = new ArrayList<>();
    for (InputFile file : files) {
      hashes.put(file, FileLedger.UNKNOWN);
      if (!file.isTagged() || file.length() <= PART_BYTES) {
        for (long start = 0; start < file.length(); start += PART_BYTES) {
          parts.add(new Part(file, start));
        }
      }
    }
    Iterator<Long> found = FileTasks.map(session, parts, part -> part.file, Part::hash).iterator();
    parts.forEach(
        part ->
            hashes.merge(part.file, found.next(), (all, next) -> XXH64.hashLong(next, all) | 1));
    return hashes;
  }

  /** Whether the hash of its two ends, which is all that older ledgers have, covers the file. */
  static boolean endsMeet(InputFile file) {
    return file.length() <= 2 * END_BYTES;
  }

  static long ofEnds(InputFile file, Configuration conf) throws IOException {
    byte[] end = new byte[(int) Math.min(END_BYTES, file.length())];
    CRC32 hash = new CRC32();
    try (FSDataInputStream in = file.path().getFileSystem(conf).open(file.path())) {
      for (long offset : new long[] {0, file.length() - end.length}) {
        in.readFully(offset, end);
        hash.update(end, 0, end.length);
      }
    }
    return FileLedger.UNKNOWN + 1 + hash.getValue();
  }

  private static final class Part implements Serializable {
    private static final long serialVersionUID = 1L;

    final InputFile file;
    final long start;

    Part(InputFile file, long start) {
      this.file = file;
      this.start = start;
    }

    long hash(Configuration conf) throws IOException {
      long left = Math.min(PART_BYTES, file.length() - start);
      byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, left)];
      long hash = 0;
      try (FSDataInputStream in = file.path().getFileSystem(conf).open(file.path())) {
        in.seek(start);
        for (; left > 0; left -= buffer.length) {
          int count = (int) Math.min(buffer.length, left);
          in.readFully(buffer, 0, count);
          hash = XXH64.hashUnsafeBytes(buffer, Platform.BYTE_ARRAY_OFFSET, count, hash);
        }
      }
      return hash;
    }
  }
}
