package io.hudisql.core.fetch;

import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Reads an object by ranges. Those that the reader has planned are merged, and fetched together.
 */
final class RemoteBytes implements ByteSource {
  private static final long MOST_WINDOW_BYTES = 32 << 20;
  private static final long MOST_PIECE_BYTES = 4 << 20;

  /** Fetching this many bytes in vain costs about as much as another request. */
  private static final long MOST_GAP_BYTES = 1 << 20;

  private final RemoteObject object;
  private final ReadPlan plan;
  private final List<Piece> window = new ArrayList<>();

  RemoteBytes(RemoteObject object, ReadPlan plan) {
    this.object = object;
    this.plan = plan;
  }

  @Override
  public int read(long position, byte[] target, int offset, int length) throws IOException {
    return pieceAt(position, length).copy(position, target, offset, length);
  }

  private Piece pieceAt(long position, int length) throws IOException {
    for (Piece piece : window) {
      if (piece.range.contains(position)) {
        return piece;
      }
    }
    Optional<Piece> held = object.held(position);
    if (held.isPresent()) {
      return held.get();
    }
    List<ByteRange> wanted = new ArrayList<>(plan.around(position));
    if (length <= RemoteObject.LEAST_PIECE_BYTES
        && wanted.stream().noneMatch(range -> range.contains(position))) {
      return object.readAhead(position);
    }
    wanted.add(new ByteRange(position, length));
    window.clear();
    window.addAll(
        Requests.map(
            plan.isInOrder()
                ? requests(wanted, position, MOST_WINDOW_BYTES)
                : requests(wanted, 0, Long.MAX_VALUE),
            object::piece));
    return pieceAt(position, length);
  }

  /** Covers the ranges from the position on, as far as a window of this size reaches. */
  static List<ByteRange> requests(List<ByteRange> wanted, long position, long size) {
    wanted.sort(Comparator.comparingLong(range -> range.start));
    List<ByteRange> requests = new ArrayList<>();
    long room = size;
    long covered = position;
    for (ByteRange range : wanted) {
      while (covered < range.end && room > 0) {
        long start = Math.max(covered, range.start);
        ByteRange last = requests.isEmpty() ? null : requests.get(requests.size() - 1);
        if (last != null
            && start - last.end <= MOST_GAP_BYTES
            && start - last.start < MOST_PIECE_BYTES) {
          requests.remove(requests.size() - 1);
          room += last.length();
          start = last.start;
        }
        covered = Math.min(range.end, start + MOST_PIECE_BYTES);
        requests.add(new ByteRange(start, covered - start));
        room -= covered - start;
      }
    }
    return requests;
  }

  @Override
  public void close() {
    window.clear();
  }
}
