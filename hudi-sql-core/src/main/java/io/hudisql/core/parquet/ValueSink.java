package io.hudisql.core.parquet;

/** Takes the bytes of values, each valid only during the call. */
public interface ValueSink {
  void accept(byte[] bytes, int start, int length);
}
