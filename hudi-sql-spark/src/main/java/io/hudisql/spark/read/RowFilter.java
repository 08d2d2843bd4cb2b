package io.hudisql.spark.read;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A condition in the form that judges files, pages and rows alike. It passes every row for which
 * the condition is true, and may pass others.
 */
public abstract class RowFilter implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The tests of single columns that it is made of. */
  public abstract Stream<ColumnFilter> leaves();

  /** Whether any row within these ranges may pass. */
  public abstract boolean mayPass(Function<ColumnFilter, ValueRange> ranges);

  /** Whether all rows within these ranges are known to pass. */
  abstract boolean passesAll(Function<ColumnFilter, ValueRange> ranges);

  /** Gives each row its verdict. Where a column has no vector, its rows may have any value. */
  abstract void test(
      Function<ColumnFilter, Optional<DecodedVector>> vectors, int rows, boolean[] verdicts);

  public static RowFilter allOf(List<RowFilter> parts) {
    return parts.size() == 1 ? parts.get(0) : new Joined(parts, true);
  }

  public static RowFilter anyOf(List<RowFilter> parts) {
    return parts.size() == 1 ? parts.get(0) : new Joined(parts, false);
  }

  private static final class Joined extends RowFilter {
    private static final long serialVersionUID = 1L;

    private final RowFilter[] parts;
    private final boolean needsAll;

    Joined(List<RowFilter> parts, boolean needsAll) {
      this.parts = parts.toArray(new RowFilter[0]);
      this.needsAll = needsAll;
    }

    @Override
    public Stream<ColumnFilter> leaves() {
      return Arrays.stream(parts).flatMap(RowFilter::leaves);
    }

    @Override
    public boolean mayPass(Function<ColumnFilter, ValueRange> ranges) {
      return holds(part -> part.mayPass(ranges));
    }

    @Override
    boolean passesAll(Function<ColumnFilter, ValueRange> ranges) {
      return holds(part -> part.passesAll(ranges));
    }

    private boolean holds(Predicate<RowFilter> ofPart) {
      for (RowFilter part : parts) {
        if (ofPart.test(part) != needsAll) {
          return !needsAll;
        }
      }
      return needsAll;
    }

    @Override
    void test(
        Function<ColumnFilter, Optional<DecodedVector>> vectors, int rows, boolean[] verdicts) {
      Arrays.fill(verdicts, 0, rows, needsAll);
      boolean[] ofPart = new boolean[rows];
      for (RowFilter part : parts) {
        part.test(vectors, rows, ofPart);
        for (int row = 0; needsAll && row < rows; row++) {
          verdicts[row] &= ofPart[row];
        }
        for (int row = 0; !needsAll && row < rows; row++) {
          verdicts[row] |= ofPart[row];
        }
      }
    }
  }
}
