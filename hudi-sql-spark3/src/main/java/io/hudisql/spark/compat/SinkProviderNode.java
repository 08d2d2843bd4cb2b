package io.hudisql.spark.compat;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.streaming.OutputMode;
import scala.collection.Seq;

/** The base of our provider of sinks. It hides the type of Scala's sequences. */
public abstract class SinkProviderNode implements StreamSinkProvider {
  protected abstract Sink sink(
      Map<String, String> options, List<String> partitionColumns, OutputMode mode);

  @Override
  public final Sink createSink(
      SQLContext context,
      scala.collection.immutable.Map<String, String> options,
      Seq<String> partitionColumns,
      OutputMode mode) {
    return sink(Scala.map(options), Scala.list(partitionColumns), mode);
  }
}
