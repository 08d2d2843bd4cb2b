package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.streaming.OutputMode;

/** The base of our provider of sinks. It hides the type of Scala's sequences. */
public abstract class SinkProviderNode implements StreamSinkProvider {
  protected abstract Sink sink(
      Map<String, String> options, List<String> partitionColumns, OutputMode mode);

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public final Sink createSink(
      SQLContext context,
      scala.collection.immutable.Map<String, String> options,
      scala.collection.Seq<String> partitionColumns,
      OutputMode mode) {
    return sink(Scala.map(options), Scala.list(partitionColumns), mode);
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public final Sink createSink(
      SQLContext context,
      scala.collection.immutable.Map<String, String> options,
      scala.collection.immutable.Seq<String> partitionColumns,
      OutputMode mode) {
    return sink(Scala.map(options), Scala.list(partitionColumns), mode);
  }
}
