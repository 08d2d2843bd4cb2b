package io.hudisql.core.write;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HoodieLogBlockType;
import org.apache.hudi.io.compress.CompressionCodec;
import org.apache.hudi.io.hfile.HFileContext;
import org.apache.hudi.io.hfile.HFileWriter;
import org.apache.hudi.io.hfile.HFileWriterImpl;
import org.apache.hudi.io.storage.HoodieAvroHFileReaderImplBase;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * A log of the record index, for a commit's new keys in one of its file groups. Nobody reads it
 * until the metadata table has that commit.
 */
public final class IndexLog implements IndexWriter {
  static final HoodieSchema RECORD_TYPE =
      HoodieSchemaUtils.addMetadataFields(
          HoodieSchema.parse(HoodieMetadataRecord.getClassSchema().toString()));
  private static final String BLOCK_SCHEMA = RECORD_TYPE.toString();

  /** After the commit's deletes, since a key that moves is both. */
  private static final int VERSION = 2;

  private static final int KEYS_PER_BLOCK = 500_000;
  private static final int PAGE_BYTES = 64 << 10;

  private final String instant;
  private final LogFile log;
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private @Nullable HFileWriter block;
  private String lastKey = "";
  private long keys;

  public IndexLog(TaskFiles files, String group) {
    instant = files.context().instant();
    StoragePath folder = folderIn(files.context().table().location());
    String name =
        FSUtils.makeLogFileName(
            group, HoodieLogFile.DELTA_EXTENSION, instant, VERSION, files.writeToken());
    log = new LogFile(files.storage(), files.unannounced(new StoragePath(folder, name)));
  }

  /** The folder of a table's record index. */
  public static StoragePath folderIn(String table) {
    return new StoragePath(table, Snapshot.METADATA + "/" + IndexNames.RECORD);
  }

  @Override
  public void add(String key, KeyPlace place) throws IOException {
    if (keys > 0 && key.equals(lastKey)) {
      throw new IOException(
          "The record index has one place for the key " + key + ", which came twice");
    }
    if (block == null) {
      content.reset();
      block =
          new HFileWriterImpl(
              HFileContext.builder()
                  .blockSize(PAGE_BYTES)
                  .compressionCodec(CompressionCodec.GZIP)
                  .build(),
              content);
    }
    block.append(key, place.bytes);
    lastKey = key;
    if (++keys % KEYS_PER_BLOCK == 0) {
      endBlock();
    }
  }

  private void endBlock() throws IOException {
    if (block != null) {
      block.appendFileInfo(
          HoodieAvroHFileReaderImplBase.SCHEMA_KEY, BLOCK_SCHEMA.getBytes(StandardCharsets.UTF_8));
      block.close();
      block = null;
      log.append(new EncodedBlock(HoodieLogBlockType.HFILE_DATA_BLOCK, header(instant), content));
    }
  }

  public static Map<HeaderMetadataType, String> header(String instant) {
    Map<HeaderMetadataType, String> header = new EnumMap<>(HeaderMetadataType.class);
    header.put(HeaderMetadataType.INSTANT_TIME, instant);
    header.put(HeaderMetadataType.SCHEMA, BLOCK_SCHEMA);
    return header;
  }

  @Override
  public HoodieWriteStat finish() throws IOException {
    endBlock();
    log.close();
    return describe(IndexNames.RECORD, log.path().getName(), log.size(), keys, 0);
  }

  /** For the metadata table's commit, of a log of any index. */
  public static HoodieWriteStat describe(
      String index, String name, long bytes, long upserts, long deletes) {
    HoodieLogFile file = new HoodieLogFile(name);
    HoodieDeltaWriteStat stat = new HoodieDeltaWriteStat();
    locate(stat, index, name, bytes);
    stat.setPrevCommit(file.getDeltaCommitTime());
    stat.setLogVersion(file.getLogVersion());
    stat.setBaseFile("");
    stat.addLogFiles(name);
    stat.setNumWrites(upserts);
    stat.setNumUpdateWrites(upserts);
    stat.setNumDeletes(deletes);
    return stat;
  }

  static void locate(HoodieWriteStat stat, String index, String name, long bytes) {
    stat.setPartitionPath(index);
    stat.setFileId(FSUtils.getFileIdFromFileName(name));
    stat.setPath(index + "/" + name);
    stat.setFileSizeInBytes(bytes);
    stat.setTotalWriteBytes(bytes);
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
