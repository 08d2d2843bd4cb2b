package io.hudisql.core.parquet;

import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/** A whole column chunk, ready to be written. Each of its data pages has statistics. */
final class EncodedChunk {
  final Leaf leaf;
  final @Nullable Page dictionaryPage;
  final List<Page> pages;
  final Statistics<?> statistics;

  EncodedChunk(
      Leaf leaf, @Nullable Page dictionaryPage, List<Page> pages, Statistics<?> statistics) {
    this.leaf = leaf;
    this.dictionaryPage = dictionaryPage;
    this.pages = pages;
    this.statistics = statistics;
  }
}
