package io.hudisql.core.write;

import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Finds the codec of a table that records none, so that new file groups match the old ones. */
public final class CodecInUse {
  private CodecInUse() {}

  /** That of the newest base file; Hudi's default if there is none. */
  public static CompressionCodecName of(Snapshot snapshot) throws IOException {
    Optional<CompressionCodecName> declared = snapshot.definition().settings().codec();
    if (declared.isPresent()) {
      return declared.get();
    }
    Optional<HoodieWriteStat> newest =
        Commits.filesNewestFirst(snapshot.metaClient(), snapshot.commits())
            .filter(stat -> stat.getNumWrites() > 0 && stat.getPath().endsWith(".parquet"))
            .findFirst();
    FileSystem files = Storage.fileSystem(snapshot.metaClient());
    String location = snapshot.definition().location();
    Optional<StoredFile> file =
        newest.isPresent()
            ? Optional.of(
                new StoredFile(
                    files,
                    Storage.hadoopPath(new StoragePath(location, newest.get().getPath())),
                    newest.get().getFileSizeInBytes()))
            : anyBaseFile(snapshot, files);
    try {
      return file.flatMap(
              base -> Footers.codecOf(new StoredParquet(base, snapshot.handle().conf()).footer()))
          .orElse(CompressionCodecName.GZIP);
    } catch (HudiSqlException goneOrDamaged) {
      // The statement may have no other business with this file.
      return CompressionCodecName.GZIP;
    }
  }

  /** The setting by which a clone keeps its source's pages as they are; none for a poor codec. */
  public static Map<String, String> settingToKeep(CompressionCodecName codec) {
    return codec.name().matches("ZSTD|SNAPPY|GZIP")
        ? Collections.singletonMap(Settings.CODEC, codec.name().toLowerCase(Locale.ROOT))
        : Collections.emptyMap();
  }

  /** For a timeline whose commits wrote only logs. */
  private static Optional<StoredFile> anyBaseFile(Snapshot snapshot, FileSystem files) {
    for (String partition : snapshot.partitions()) {
      for (Slice slice : snapshot.slices(Collections.singleton(partition))) {
        if (slice.base().isPresent()) {
          return Optional.of(
              new SliceFiles(snapshot.definition(), slice, files, snapshot.handle().conf())
                  .first());
        }
      }
    }
    return Optional.empty();
  }
}
