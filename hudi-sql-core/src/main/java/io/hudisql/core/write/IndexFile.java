package io.hudisql.core.write;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import java.io.Closeable;
import java.io.IOException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.engine.LocalTaskContextSupplier;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.io.storage.HoodieAvroFileWriter;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** The first base file of one of the record index's file groups. */
public final class IndexFile implements Closeable {
  private final HoodieStorage storage;
  private final StoragePath path;
  private final HoodieAvroFileWriter file;
  private long keys;
  private boolean isClosed;

  public IndexFile(String table, Configuration conf, String group, String instant, String token)
      throws IOException {
    storage = Storage.open(table, conf);
    String name =
        FSUtils.makeBaseFileName(instant, token, group, HoodieFileFormat.HFILE.getFileExtension());
    path = new StoragePath(IndexLog.folderIn(table), name);
    HoodieConfig settings = HoodieStorageConfig.newBuilder().build();
    settings.setValue(HoodieTableConfig.POPULATE_META_FIELDS, "false");
    file =
        (HoodieAvroFileWriter)
            HoodieFileWriterFactory.getFileWriter(
                instant,
                path,
                storage,
                settings,
                IndexLog.RECORD_TYPE,
                new LocalTaskContextSupplier(),
                HoodieRecord.HoodieRecordType.AVRO);
  }

  /** Keys must come in the order of their bytes. A repeated one fails. */
  public void add(String key, IndexedRecord place) throws IOException {
    file.writeAvro(key, place);
    keys++;
  }

  /** For the metadata table's commit. */
  public HoodieWriteStat finish() throws IOException {
    close();
    long bytes = storage.getPathInfo(path).getLength();
    HoodieWriteStat stat = new HoodieWriteStat();
    stat.setPartitionPath(IndexNames.RECORD);
    stat.setFileId(FSUtils.getFileIdFromFilePath(path));
    stat.setPath(IndexNames.RECORD + "/" + path.getName());
    stat.setPrevCommit(HoodieWriteStat.NULL_COMMIT);
    stat.setNumWrites(keys);
    stat.setNumInserts(keys);
    stat.setFileSizeInBytes(bytes);
    stat.setTotalWriteBytes(bytes);
    return stat;
  }

  @Override
  public void close() throws IOException {
    if (!isClosed) {
      isClosed = true;
      file.close();
    }
  }
}
