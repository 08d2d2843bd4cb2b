package com.example.plugins;

import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.keygen.NonpartitionedKeyGenerator;

/** Puts "k" before each record key. */
public final class PrefixingKeys extends NonpartitionedKeyGenerator {
  public PrefixingKeys(TypedProperties properties) {
    super(properties);
  }

  @Override
  public String getRecordKey(GenericRecord record) {
    return "k" + super.getRecordKey(record);
  }
}
