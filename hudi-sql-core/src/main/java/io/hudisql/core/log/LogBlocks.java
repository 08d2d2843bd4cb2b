package io.hudisql.core.log;

import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.cdc.HoodieCDCUtils;
import org.apache.hudi.common.table.log.HoodieLogFileReader;
import org.apache.hudi.common.table.log.block.HoodieCommandBlock;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.StoragePath;

/** Lists a slice's committed data and delete blocks in the order that they apply. */
public final class LogBlocks implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TableDefinition table;
  private final Set<String> committed;
  private final Set<String> pending;
  private final String firstActive;

  public LogBlocks(Snapshot snapshot) {
    table = snapshot.definition();
    HoodieTimeline all = snapshot.metaClient().getActiveTimeline().getWriteTimeline();
    // From version 8 the snapshot has already chosen whole log files.
    committed = table.version() < 8 ? times(snapshot.commits()) : Collections.emptySet();
    pending = times(all.filterInflightsAndRequested());
    // The commits of an archived version reach back further than the active timeline.
    firstActive =
        all.mergeTimeline(snapshot.commits())
            .firstInstant()
            .map(HoodieInstant::requestedTime)
            .orElse("");
  }

  private static Set<String> times(HoodieTimeline timeline) {
    return timeline
        .getInstantsAsStream()
        .map(HoodieInstant::requestedTime)
        .collect(Collectors.toSet());
  }

  /** The blocks' contents are read when asked for. */
  public List<HoodieLogBlock> of(List<StoredFile> logs) {
    List<HoodieLogBlock> blocks = new ArrayList<>();
    for (StoredFile recorded : logs) {
      StoredFile log = table.version() < 8 ? recorded.withAppends() : recorded;
      log.checkLength();
      try {
        read(log, blocks);
      } catch (IOException | RuntimeException failure) {
        throw log.explain(failure);
      }
    }
    return blocks;
  }

  /** The log that one of these blocks is in. */
  public static StoredFile fileOf(HoodieLogBlock block) {
    return ((LogStorage) block.getBlockContentLocation().get().getStorage()).log();
  }

  private void read(StoredFile log, List<HoodieLogBlock> blocks) throws IOException {
    HoodieLogFile file = new HoodieLogFile(new StoragePath(log.path().toUri()), log.length());
    String keyField =
        table.hasMetaFields()
            ? HoodieRecord.RECORD_KEY_METADATA_FIELD
            : table.config().getRecordKeyFieldProp();
    // Other blocks are read by the schema in their header, but Hudi wants this one's told.
    HoodieSchema schema =
        file.isCDC()
            ? HoodieCDCUtils.schemaBySupplementalLoggingMode(
                table.config().cdcSupplementalLoggingMode(), table.schema())
            : null;
    long position = 0;
    LogStorage storage = new LogStorage(log);
    try (HoodieLogFileReader reader =
        new HoodieLogFileReader(storage, file, schema, 0, false, false, keyField)) {
      while (reader.hasNext()) {
        HoodieLogBlock block = reader.next();
        if (block.getBlockType() == HoodieLogBlock.HoodieLogBlockType.CORRUPT_BLOCK) {
          refuseUnlessTorn(log, position);
        } else {
          add(
              block instanceof HoodieDeleteBlock ? new StoredDeletes(block, storage) : block,
              blocks);
        }
        position = block.getBlockContentLocation().get().getBlockEndPos();
      }
    }
    if (position < log.length()) {
      refuseUnlessTorn(log, position);
    }
  }

  private void refuseUnlessTorn(StoredFile log, long position) {
    if (table.version() >= 8 || TornBlocks.wasCommitted(table, log, position)) {
      throw log.damaged("its block at byte " + position + " is corrupt");
    }
  }

  private void add(HoodieLogBlock block, List<HoodieLogBlock> blocks) {
    Map<HeaderMetadataType, String> header = block.getLogBlockHeader();
    if (block instanceof HoodieCommandBlock) {
      blocks.removeIf(
          earlier -> instant(earlier).equals(header.get(HeaderMetadataType.TARGET_INSTANT_TIME)));
    } else if (block.isDataOrDeleteBlock() && isCommitted(instant(block))) {
      String compacted = header.get(HeaderMetadataType.COMPACTED_BLOCK_TIMES);
      if (compacted == null) {
        blocks.add(block);
      } else {
        replace(Arrays.asList(compacted.split(",", -1)), block, blocks);
      }
    }
  }

  /** Log compaction writes a block that stands where the blocks that it merged stood. */
  private static void replace(
      List<String> instants, HoodieLogBlock merged, List<HoodieLogBlock> blocks) {
    int place = blocks.size();
    for (int i = 0; i < blocks.size(); i++) {
      if (instants.contains(instant(blocks.get(i)))
          || instant(blocks.get(i)).equals(instant(merged))) {
        place = i + 1;
      }
    }
    blocks.add(place, merged);
    blocks.removeIf(block -> instants.contains(instant(block)));
  }

  private boolean isCommitted(String instant) {
    return table.version() >= 8
        || committed.contains(instant)
        || (instant.compareTo(firstActive) < 0 && !pending.contains(instant));
  }

  private static String instant(HoodieLogBlock block) {
    return block.getLogBlockHeader().getOrDefault(HeaderMetadataType.INSTANT_TIME, "");
  }
}
