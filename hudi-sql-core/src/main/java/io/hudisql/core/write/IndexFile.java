package io.hudisql.core.write;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import java.io.IOException;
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
public final class IndexFile implements IndexWriter {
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

  @Override
  public void add(String key, KeyPlace place) throws IOException {
    file.writeAvro(key, place.record);
    keys++;
  }

  @Override
  public HoodieWriteStat finish() throws IOException {
    close();
    HoodieWriteStat stat = new HoodieWriteStat();
    IndexLog.locate(stat, IndexNames.RECORD, path.getName(), storage.getPathInfo(path).getLength());
    stat.setPrevCommit(HoodieWriteStat.NULL_COMMIT);
    stat.setNumWrites(keys);
    stat.setNumInserts(keys);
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
