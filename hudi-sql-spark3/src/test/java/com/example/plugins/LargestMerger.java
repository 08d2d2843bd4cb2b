package com.example.plugins;

import org.apache.hudi.HoodieSparkRecordMerger;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.table.read.BufferedRecord;

/** Keeps the version of a row with the largest n. */
public final class LargestMerger extends HoodieSparkRecordMerger {
  public static final String STRATEGY = "7d0b6e4a-3c55-4a0e-9d3e-0f6a1c2b9e11";

  @Override
  public String getMergingStrategy() {
    return STRATEGY;
  }

  @Override
  public <T> BufferedRecord<T> merge(
      BufferedRecord<T> older,
      BufferedRecord<T> newer,
      RecordContext<T> records,
      TypedProperties properties) {
    return size(older, records) > size(newer, records) ? older : newer;
  }

  private static <T> int size(BufferedRecord<T> row, RecordContext<T> records) {
    return (Integer) records.getValue(row.getRecord(), records.getSchemaFromBufferRecord(row), "n");
  }
}
