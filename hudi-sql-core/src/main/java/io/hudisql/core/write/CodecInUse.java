package io.hudisql.core.write;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;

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
    Optional<StoragePath> file =
        newest.isPresent()
            ? Optional.of(new StoragePath(snapshot.definition().location(), newest.get().getPath()))
            : anyBaseFile(snapshot);
    if (!file.isPresent() || !snapshot.metaClient().getStorage().exists(file.get())) {
      return CompressionCodecName.GZIP;
    }
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(Storage.hadoopPath(file.get()), snapshot.handle().conf()))) {
      return Footers.codecOf(reader.getFooter()).orElse(CompressionCodecName.GZIP);
    }
  }

  /** For a timeline whose commits wrote only logs. */
  private static Optional<StoragePath> anyBaseFile(Snapshot snapshot) {
    for (String partition : snapshot.partitions()) {
      for (Slice slice : snapshot.slices(Collections.singleton(partition))) {
        if (slice.base().isPresent()) {
          return Optional.of(
              new StoragePath(snapshot.definition().folder(partition), slice.base().get().name()));
        }
      }
    }
    return Optional.empty();
  }
}
