package io.hudisql.spark.foreign;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieAvroDataBlock;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** Makes what a Flink changelog writes, which no Spark job can. */
final class Changelog {
  private Changelog() {}

  /** Rewrites the table's one log file, so that its row with this key has the operation "D". */
  @SuppressWarnings("rawtypes") // Hudi's block takes raw records.
  static void retract(Path location, String key) throws IOException {
    Path file;
    try (Stream<Path> files = Files.walk(location)) {
      file =
          files
              .filter(path -> path.getFileName().toString().matches(".*\\.log\\.[\\d_-]+"))
              .findAny()
              .orElseThrow();
    }
    HoodieStorage storage = new MetadataAudit(location).table().getStorage();
    StoragePath path = new StoragePath(file.toString());
    List<HoodieRecord> records = new ArrayList<>();
    Map<HeaderMetadataType, String> header;
    try (HoodieLogFormat.Reader reader =
        HoodieLogFormat.newReader(storage, new HoodieLogFile(path), null)) {
      if (!reader.hasNext()) {
        throw new IOException("No block in " + path);
      }
      HoodieDataBlock block = (HoodieDataBlock) reader.next();
      header = new HashMap<>(block.getLogBlockHeader());
      block.getRecordIterator(HoodieRecord.HoodieRecordType.AVRO).forEachRemaining(records::add);
    }
    HoodieSchema schema =
        org.apache.hudi.common.schema.HoodieSchemaUtils.addMetadataFields(
            HoodieSchema.parse(header.get(HeaderMetadataType.SCHEMA)), true);
    header.put(HeaderMetadataType.SCHEMA, schema.toString());
    for (int i = 0; i < records.size(); i++) {
      GenericRecord row =
          HoodieAvroUtils.rewriteRecord(
              (GenericRecord) records.get(i).getData(), schema.toAvroSchema());
      records.set(i, new HoodieAvroIndexedRecord(row));
      row.put(
          HoodieRecord.OPERATION_METADATA_FIELD,
          row.get(HoodieRecord.RECORD_KEY_METADATA_FIELD).toString().equals(key) ? "D" : "U");
    }
    header.remove(HeaderMetadataType.BASE_FILE_INSTANT_TIME_OF_RECORD_POSITIONS);
    header.remove(HeaderMetadataType.RECORD_POSITIONS);
    storage.deleteFile(path);
    HoodieLogFile name = new HoodieLogFile(path);
    try (HoodieLogFormat.Writer log =
        HoodieLogFormat.newWriterBuilder()
            .withStorage(storage)
            .onParentPath(path.getParent())
            .withFileId(name.getFileId())
            .withInstantTime(name.getDeltaCommitTime())
            .withFileExtension(HoodieLogFile.DELTA_EXTENSION)
            .withLogVersion(name.getLogVersion())
            .withLogWriteToken(name.getLogWriteToken())
            .build()) {
      log.appendBlock(
          new HoodieAvroDataBlock(records, header, HoodieRecord.RECORD_KEY_METADATA_FIELD));
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
