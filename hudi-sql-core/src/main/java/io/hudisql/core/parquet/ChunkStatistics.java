package io.hudisql.core.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Works out a chunk's exact statistics, decoding as few of its copied pages as it can. */
final class ChunkStatistics {
  private final Leaf leaf;
  private final PageCodec codec;
  private final Entries decoded;
  private final @Nullable Dictionary dictionary;

  ChunkStatistics(Leaf leaf, PageCodec codec, Entries buffer, @Nullable Dictionary dictionary) {
    this.leaf = leaf;
    this.codec = codec;
    this.decoded = buffer;
    this.dictionary = dictionary;
  }

  /** Also gives statistics to the pages that have none. */
  Statistics<?> of(List<Page> pages) throws IOException {
    Statistics<?> total = leaf.statistics(null, null, 0);
    List<Page> loose = new ArrayList<>();
    for (Page page : pages) {
      if (page.statistics == null) {
        measure(page);
      }
      if (page.boundsMayBeLoose) {
        loose.add(page);
        total.incrementNumNulls(page.knownStatistics().getNumNulls());
      } else {
        total.mergeStatistics(page.knownStatistics());
      }
    }
    Comparator<Binary> order = leaf.type.comparator();
    widen(total, loose, Comparator.comparing(s -> (Binary) s.genericGetMin(), order));
    widen(total, loose, Comparator.comparing(s -> (Binary) s.genericGetMax(), order.reversed()));
    return total;
  }

  /** Measures pages, the most promising first, until no loose bound lies beyond the total's. */
  private void widen(
      Statistics<?> total, List<Page> loose, Comparator<Statistics<?>> outermostFirst)
      throws IOException {
    loose.sort(Comparator.comparing(Page::knownStatistics, outermostFirst));
    for (Page page : loose) {
      if (total.hasNonNullValue() && outermostFirst.compare(page.knownStatistics(), total) >= 0) {
        return;
      }
      measure(page);
      Statistics<?> exact = page.knownStatistics();
      total.mergeStatistics(leaf.statistics(exact.getMinBytes(), exact.getMaxBytes(), 0));
    }
  }

  private void measure(Page page) throws IOException {
    codec.decode(leaf, page, dictionary, decoded);
    page.statistics = decoded.measure();
    page.boundsMayBeLoose = false;
  }
}
