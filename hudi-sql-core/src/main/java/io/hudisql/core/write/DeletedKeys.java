package io.hudisql.core.write;

import io.hudisql.table.write.Destination;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** The record keys that a file takes from its group. */
final class DeletedKeys implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<String> keys = new ArrayList<>();
  private final boolean dropsAll;
  private final boolean notes;

  /**
   * @param earlier the footer of the group's base file, if its rows are carried on
   */
  DeletedKeys(WriteContext context, Destination destination, @Nullable ParquetMetadata earlier) {
    dropsAll =
        destination.slice().isPresent() && destination.mode() == Destination.Mode.START_EMPTY;
    // Otherwise a key whose row goes may still have another.
    notes = context.reportsDeletedKeys() && earlier != null && Footers.hasUniqueKeys(earlier);
  }

  void add(byte[] key) {
    if (notes && key.length > 0) {
      keys.add(new String(key, StandardCharsets.UTF_8));
    }
  }

  Optional<List<String>> ifAllOf(HoodieWriteStat file) {
    return Optional.of(keys).filter(noted -> !dropsAll && noted.size() == file.getNumDeletes());
  }
}
