package io.hudisql.core.write;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.cdc.HoodieCDCOperation;
import org.apache.hudi.common.table.cdc.HoodieCDCSupplementalLoggingMode;
import org.apache.hudi.common.table.cdc.HoodieCDCUtils;
import org.apache.hudi.common.table.log.block.HoodieCDCDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.jspecify.annotations.Nullable;

/** Writes the change data file that Hudi's CDC query needs beside a rewritten base file. */
public final class CdcFileWriter implements Closeable {
  private static final int RECORDS_PER_BLOCK = 10_000;

  private final TaskFiles files;
  private final String partition;
  private final HoodieCDCSupplementalLoggingMode mode;
  private final HoodieSchema schema;
  private final LogFile log;

  @SuppressWarnings("rawtypes") // Hudi's block takes raw records.
  private List<HoodieRecord> records = new ArrayList<>();

  public CdcFileWriter(TaskFiles files, Slice slice) throws IOException {
    TableDefinition table = files.context().table();
    this.files = files;
    partition = slice.partition();
    mode = table.config().cdcSupplementalLoggingMode();
    schema = HoodieCDCUtils.schemaBySupplementalLoggingMode(mode, table.schema());
    String name =
        FSUtils.makeLogFileName(
                slice.fileId(),
                HoodieLogFile.DELTA_EXTENSION,
                files.context().instant(),
                1,
                files.writeToken())
            + HoodieCDCUtils.CDC_LOGFILE_SUFFIX;
    log = new LogFile(files.storage(), files.announce(partition, name, IOType.CREATE));
  }

  /**
   * Whether Hudi could not tell the changes of a new base file for this slice. It takes the images
   * that a change data file leaves out from the earlier base file, and ignores the logs over that.
   */
  public static boolean needsCompactionFirst(TableDefinition table, Slice slice) {
    if (!table.config().isCDCEnabled() || slice.logs().isEmpty()) {
      return false;
    }
    HoodieCDCSupplementalLoggingMode mode = table.config().cdcSupplementalLoggingMode();
    return mode == HoodieCDCSupplementalLoggingMode.OP_KEY_ONLY
        || (mode == HoodieCDCSupplementalLoggingMode.DATA_BEFORE && !slice.base().isPresent());
  }

  /** Each image is asked for only if the table's logging mode keeps it. */
  public void add(
      HoodieCDCOperation operation,
      byte[] key,
      Supplier<@Nullable GenericRecord> before,
      Supplier<@Nullable GenericRecord> after)
      throws IOException {
    if (records.size() >= RECORDS_PER_BLOCK) {
      endBlock();
    }
    String op = operation.getValue();
    String recordKey = new String(key, StandardCharsets.UTF_8);
    GenericRecord record;
    if (mode == HoodieCDCSupplementalLoggingMode.DATA_BEFORE_AFTER) {
      record =
          HoodieCDCUtils.cdcRecord(
              schema, op, files.context().instant(), before.get(), after.get());
    } else if (mode == HoodieCDCSupplementalLoggingMode.DATA_BEFORE) {
      record = HoodieCDCUtils.cdcRecord(schema, op, recordKey, before.get());
    } else {
      record = HoodieCDCUtils.cdcRecord(schema, op, recordKey);
    }
    records.add(new HoodieAvroIndexedRecord(record));
  }

  private void endBlock() throws IOException {
    Map<HeaderMetadataType, String> header = new EnumMap<>(HeaderMetadataType.class);
    header.put(HeaderMetadataType.INSTANT_TIME, files.context().instant());
    header.put(HeaderMetadataType.SCHEMA, schema.toString());
    log.append(new HoodieCDCDataBlock(records, header, HoodieRecord.RECORD_KEY_METADATA_FIELD));
    records = new ArrayList<>();
  }

  /** Names this file in its base file's statistic. Hudi wants one even if no row changed. */
  public void finish(HoodieWriteStat baseFile) throws IOException {
    endBlock();
    log.close();
    baseFile.setCdcStats(
        new HashMap<>(
            Collections.singletonMap(
                TaskFiles.relativePath(partition, log.path().getName()), log.size())));
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
