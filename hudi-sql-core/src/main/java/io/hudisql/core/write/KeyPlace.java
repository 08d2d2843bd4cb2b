package io.hudisql.core.write;

import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.metadata.HoodieMetadataPayload;

/** The record index's record for every key of a slice. As in Hudi, the key itself is left blank. */
public final class KeyPlace {
  final IndexedRecord record;
  final byte[] bytes;

  public KeyPlace(Slice slice) throws IOException {
    record =
        HoodieMetadataPayload.createRecordIndexUpdate(
                "",
                slice.partition(),
                slice.fileId(),
                slice.baseInstant(),
                HoodieMetadataPayload.RECORD_INDEX_FIELD_FILEID_ENCODING_UUID)
            .getData()
            .getInsertValue(IndexLog.RECORD_TYPE.toAvroSchema())
            .get();
    bytes = HoodieAvroUtils.avroToBytes(record);
  }
}
