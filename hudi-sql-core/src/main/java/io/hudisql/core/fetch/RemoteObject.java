package io.hudisql.core.fetch;

import io.hudisql.table.storage.Requests;
import io.hudisql.table.storage.Requests.Reply;
import io.hudisql.table.storage.SmallObjects;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** A file on an object store, and the pieces of it that all its streams share. */
final class RemoteObject {
  /** This much takes less time to fetch than a request takes to start. */
  static final int LEAST_PIECE_BYTES = 256 << 10;

  /** Leaves a {@link FileLine} room for two large files. */
  private static final long MOST_HEAD_BYTES = 15 << 20;

  private static final int KEPT_PIECES = 4;

  private static final int PATIENCE_SECONDS = 2;

  private final StoredFile file;
  private final CountDownLatch tailArrived = new CountDownLatch(1);
  private final ByteRange tailRange;
  private final Deque<Piece> recent = new ArrayDeque<>();
  private final NavigableMap<Long, Reply<Piece>> head = new TreeMap<>();
  private long headBytes;
  private @Nullable Reply<Optional<Piece>> comingTail;
  private @Nullable Piece tail;

  /** Its tail is the whole of a file that is read at once. */
  RemoteObject(StoredFile file, boolean readAtOnce) {
    this.file = file;
    long length = readAtOnce ? file.length() : Math.min(file.length(), LEAST_PIECE_BYTES);
    tailRange = new ByteRange(file.length() - length, length);
    tail =
        SmallObjects.find(file.path(), file.length())
            .filter(unused -> tailRange.start == 0)
            .map(content -> new Piece(tailRange, content))
            .orElse(null);
  }

  /** From now on, its start is fetched ahead too. */
  void expectWholeRead() {
    headBytes = Math.min(tailRange.start, MOST_HEAD_BYTES);
  }

  long bytesAhead() {
    return headBytes + tailRange.length();
  }

  boolean hasAskedForTail() {
    return comingTail != null || tail != null;
  }

  void fetchAhead() throws IOException {
    if (!hasAskedForTail()) {
      comingTail =
          Requests.send(
              () -> {
                try {
                  return fetch(tailRange);
                } finally {
                  tailArrived.countDown();
                }
              });
    }
    if (head.isEmpty()) {
      for (ByteRange range :
          RemoteBytes.requests(Arrays.asList(new ByteRange(0, headBytes)), 0, headBytes)) {
        head.put(range.start, Requests.send(() -> piece(range)));
      }
    }
  }

  /** Nothing if the file has another length. */
  Optional<Piece> tail() throws IOException {
    if (tail == null) {
      tail = (comingTail == null ? fetch(tailRange) : await(comingTail)).orElse(null);
    }
    return Optional.ofNullable(tail);
  }

  /** S3A 3.3 retries for minutes to read past an object's end, so a late reply may mean a cut. */
  private Optional<Piece> await(Reply<Optional<Piece>> reply) throws IOException {
    try {
      return tailArrived.await(PATIENCE_SECONDS, TimeUnit.SECONDS)
              || file.presentLength() == file.length()
          ? reply.get()
          : Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading " + file.path());
    }
  }

  /** The piece that has this byte, if it is the tail, is on its way or is in memory. */
  Optional<Piece> held(long position) throws IOException {
    if (tailRange.contains(position)) {
      return Optional.of(required(tail()));
    }
    if (position < headBytes && !head.isEmpty()) {
      return Optional.of(head.floorEntry(position).getValue().get());
    }
    return recent.stream().filter(piece -> piece.range.contains(position)).findAny();
  }

  /** Fetches a small piece from here on, and keeps it for a while. */
  Piece readAhead(long position) throws IOException {
    Piece piece =
        piece(new ByteRange(position, Math.min(LEAST_PIECE_BYTES, file.length() - position)));
    if (recent.size() == KEPT_PIECES) {
      recent.removeLast();
    }
    recent.addFirst(piece);
    return piece;
  }

  /** Any thread may call this. */
  Piece piece(ByteRange range) throws IOException {
    return required(fetch(range));
  }

  private Piece required(Optional<Piece> piece) throws IOException {
    if (!piece.isPresent()) {
      throw file.wrongLength();
    }
    return piece.get();
  }

  /** At the file's end it asks for one byte more, so that one request also checks the length. */
  private Optional<Piece> fetch(ByteRange range) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(range.length() + (range.end == file.length() ? 1 : 0))];
    try (FSDataInputStream in = KnownLength.open(file.files(), file.path(), file.length() + 1)) {
      if (fill(bytes, in, range.start) != range.length()) {
        return Optional.empty();
      }
      if (range.length() == file.length()) {
        SmallObjects.keep(file.path(), file.length(), bytes);
      }
      return Optional.of(new Piece(range, bytes));
    }
  }

  /** Says how many bytes there were. Stores differ in how they tell of an object's end. */
  private static int fill(byte[] bytes, FSDataInputStream in, long position) throws IOException {
    int filled = 0;
    try {
      in.seek(position);
      while (filled < bytes.length) {
        int count = in.read(bytes, filled, bytes.length - filled);
        if (count < 0) {
          break;
        }
        filled += count;
      }
      return filled;
    } catch (EOFException ended) {
      return filled;
    }
  }
}
