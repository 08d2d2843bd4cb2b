package io.hudisql.spark.session;

import io.hudisql.planner.compat.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.SparkFileFormatInternalRowReaderContext;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.read.FileGroupReaderSchemaHandler;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Lets Hudi's code work on Spark's rows. It reads files as Avro records, since its reader for Spark
 * is tied to one release of Spark.
 */
public final class RowContext extends SparkFileFormatInternalRowReaderContext {
  private final HoodieTableConfig table;

  public RowContext(StorageConfiguration<?> conf, HoodieTableConfig table) {
    super(null, Scala.emptySeq(), Scala.emptySeq(), conf, table);
    this.table = table;
  }

  @Override
  @SuppressWarnings("unchecked") // The handler is asked only for the columns of a file.
  public ClosableIterator<InternalRow> getFileRecordIterator(
      StoragePath file,
      long start,
      long length,
      HoodieSchema stored,
      HoodieSchema wanted,
      HoodieStorage storage) {
    HoodieAvroReaderContext avro =
        new HoodieAvroReaderContext(
            getStorageConfiguration(), table, Option.empty(), Option.empty());
    avro.setSchemaHandler(
        (FileGroupReaderSchemaHandler<IndexedRecord>)
            (FileGroupReaderSchemaHandler<?>) getSchemaHandler());
    try {
      return new CloseableMappingIterator<>(
          avro.getFileRecordIterator(file, start, length, stored, wanted, storage),
          record -> getRecordContext().convertAvroRecord(record).copy());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
