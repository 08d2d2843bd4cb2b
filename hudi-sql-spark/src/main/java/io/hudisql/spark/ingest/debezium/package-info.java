/** Debezium's events in a Kafka topic as a source: the net change to each row, in typed columns. */
@NullMarked
package io.hudisql.spark.ingest.debezium;

import org.jspecify.annotations.NullMarked;
