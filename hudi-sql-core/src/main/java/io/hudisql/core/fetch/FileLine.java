package io.hudisql.core.fetch;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** Hands out a task's items in order, while the files of the next ones are fetched. */
public final class FileLine<T> {
  private static final long MOST_BYTES = 32 << 20;
  private static final int MOST_FILES = 32;

  /** A query with a LIMIT may need no more than its first file. */
  private static final int FIRST_FILES = 4;

  private final Deque<T> items = new ArrayDeque<>();
  private final Deque<List<StoredFile>> needed = new ArrayDeque<>();
  private int fileLimit = FIRST_FILES;

  public void add(T item, List<StoredFile> files) {
    items.add(item);
    needed.add(files);
  }

  public boolean isEmpty() {
    return items.isEmpty();
  }

  public T next() throws IOException {
    long bytes = 0;
    int count = 0;
    for (Iterator<List<StoredFile>> each = needed.iterator();
        each.hasNext() && count < fileLimit && bytes < MOST_BYTES; ) {
      List<StoredFile> ofItem = each.next();
      for (StoredFile file : ofItem) {
        bytes += file.bytesAhead();
        if (bytes <= MOST_BYTES || count == 0) {
          file.fetchAhead();
        }
      }
      count += Math.max(1, ofItem.size());
    }
    fileLimit = Math.min(MOST_FILES, 2 * fileLimit);
    needed.remove();
    return items.remove();
  }
}
