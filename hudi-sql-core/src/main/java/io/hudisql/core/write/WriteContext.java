package io.hudisql.core.write;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.definition.ParquetSettings;
import io.hudisql.table.snapshot.Slice;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** What every task of one commit needs to write files. */
public final class WriteContext implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TableDefinition table;
  private final String instant;
  private final boolean changesRows;
  private final boolean showsFiles;
  private final CompressionCodecName codec;
  private final @Nullable IndexedColumns indexed;
  private final Map<HoodieFileGroupId, String> pendingCompactions;
  private boolean reportsDeletedKeys;

  public WriteContext(
      TableDefinition table,
      String instant,
      boolean changesRows,
      boolean showsFiles,
      CompressionCodecName codec,
      @Nullable IndexedColumns indexed,
      Map<HoodieFileGroupId, String> pendingCompactions) {
    this.table = table;
    this.instant = instant;
    this.changesRows = changesRows;
    this.showsFiles = showsFiles;
    this.codec = codec;
    this.indexed = indexed;
    this.pendingCompactions = pendingCompactions;
  }

  public TableDefinition table() {
    return table;
  }

  public String instant() {
    return instant;
  }

  /** Whether tasks describe their files for Iceberg's readers. */
  public boolean showsFiles() {
    return showsFiles;
  }

  /** Makes tasks report the keys that they delete, which must be few enough for the driver. */
  public void reportDeletedKeys() {
    reportsDeletedKeys = true;
  }

  boolean reportsDeletedKeys() {
    return reportsDeletedKeys;
  }

  /** Whether a rewritten base file needs a change data file. */
  public boolean capturesChanges() {
    return changesRows && table.config().isCDCEnabled();
  }

  /** The codec for a file that follows {@code earlier}: the table's, or else the one in use. */
  CompressionCodecName codec(@Nullable ParquetMetadata earlier) {
    return earlier == null || table.settings().codec().isPresent()
        ? codec
        : Footers.codecOf(earlier).orElse(codec);
  }

  ParquetSettings parquet(CompressionCodecName codec) {
    Set<String> keys = new HashSet<>();
    if (table.hasMetaFields()) {
      keys.add(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD);
      keys.add(HoodieRecord.RECORD_KEY_METADATA_FIELD);
    }
    if (table.keyFields().size() == 1) {
      keys.addAll(table.keyFields());
    }
    return table.settings().parquet(codec).withKeyColumns(keys);
  }

  public boolean awaitsCompaction(Slice slice) {
    return pendingCompactions.containsKey(slice.group());
  }

  /** The instant in a new log file's name: the commit's, or before version 8 the slice's. */
  String logInstant(Slice slice) {
    return table.version() >= 8
        ? instant
        : pendingCompactions.getOrDefault(slice.group(), slice.baseInstant());
  }

  Map<String, ColumnRange> ranges(ParquetMetadata footer, String fileName) {
    return indexed == null ? new HashMap<>() : ColumnRange.ofFooter(footer, fileName, indexed);
  }
}
