package io.hudisql.spark.ingest.debezium;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;

/** A record that cannot be decoded. Those who catch it add where it stands. */
final class BadEvent extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BadEvent(String problem) {
    super(problem);
  }

  BadEvent(String problem, Throwable cause) {
    super(problem, cause);
  }

  static HudiSqlException at(String topic, int partition, long offset, String problem) {
    return ErrorClass.HUDI_INVALID_INPUT.with(place(topic, partition, offset), problem);
  }

  static String place(String topic, int partition, long offset) {
    return "topic " + topic + ", partition " + partition + ", offset " + offset;
  }
}
