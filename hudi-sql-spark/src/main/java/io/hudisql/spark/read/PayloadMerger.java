package io.hudisql.spark.read;

import java.io.IOException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieAvroRecordMerger;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecords;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;

/**
 * Merges two rows by a payload class. Hudi's merger takes the newer row for unchanged if the
 * payload returns that very record, although some change it in place, as Debezium's does for TOAST
 * values.
 */
final class PayloadMerger extends HoodieAvroRecordMerger {
  PayloadMerger(String payloadClass, String[] orderingFields) {
    this.payloadClass = payloadClass;
    this.orderingFields = orderingFields;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A payload keeps the stored row by returning it.
  public <T> BufferedRecord<T> merge(
      BufferedRecord<T> older,
      BufferedRecord<T> newer,
      RecordContext<T> records,
      TypedProperties properties)
      throws IOException {
    if (older.isDelete() || newer.isDelete()) {
      return super.merge(older, newer, records, properties);
    }
    HoodieSchema schema = records.getSchemaFromBufferRecord(newer);
    IndexedRecord stored = records.convertToAvroRecord(older.getRecord(), schema);
    HoodieRecordPayload<?> payload =
        HoodieRecordUtils.loadPayload(
            payloadClass,
            records.convertToAvroRecord(newer.getRecord(), schema),
            newer.getOrderingValue());
    Option<IndexedRecord> merged =
        payload.combineAndGetUpdateValue(stored, schema.toAvroSchema(), properties);
    if (!merged.isPresent()) {
      return BufferedRecords.createDelete(
          newer.getRecordKey(), HoodieRecordMerger.maxOrderingValue(older, newer));
    }
    return merged.get() == stored || merged.get() == HoodieRecord.SENTINEL
        ? older
        : BufferedRecords.fromEngineRecord(
            records.convertAvroRecord(merged.get()), schema, records, orderingFields, "", false);
  }
}
