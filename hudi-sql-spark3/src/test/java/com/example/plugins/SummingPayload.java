package com.example.plugins;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;

/** Adds the column n of an upsert to the stored one, in place. */
public final class SummingPayload extends OverwriteWithLatestAvroPayload {
  public SummingPayload(GenericRecord record, Comparable<?> order) {
    super(record, order);
  }

  public SummingPayload(Option<GenericRecord> record) {
    super(record);
  }

  @Override
  public Option<IndexedRecord> combineAndGetUpdateValue(IndexedRecord stored, Schema schema)
      throws IOException {
    GenericRecord merged = (GenericRecord) getInsertValue(schema).get();
    merged.put("n", Sums.load().of(merged.get("n"), ((GenericRecord) stored).get("n")));
    return Option.of(merged);
  }
}
